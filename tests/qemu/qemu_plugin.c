/* A plugin for QEMU. During a trace it digests the address of each block of instructions that runs,
 * and of each load and store. With the argument list=on, it also prints each block's address and
 * length to stderr, and an empty line after each trace. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "qemu_stepper.h"

/* Debian ships no header for plugins. This part of the interface is the same since QEMU 4.2. */
typedef struct qemu_block qemu_block;
typedef struct qemu_instruction qemu_instruction;
typedef void on_translation(uint64_t id, qemu_block *block);
typedef void on_block(unsigned cpu, void *data);
typedef void on_access(unsigned cpu, uint32_t kind, uint64_t address, void *data);
typedef void on_system_call(uint64_t id, unsigned cpu, int64_t number, uint64_t first, uint64_t,
                            uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);
enum { NO_REGISTERS = 0, LOADS_AND_STORES = 3 };

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, on_translation *callback);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t id, on_system_call *callback);
void qemu_plugin_register_vcpu_tb_exec_cb(qemu_block *, on_block *callback, int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(qemu_instruction *, on_access *callback, int flags, int kinds,
                                      void *data);
uint64_t qemu_plugin_tb_vaddr(const qemu_block *block);
size_t qemu_plugin_tb_n_insns(const qemu_block *block);
qemu_instruction *qemu_plugin_tb_get_insn(const qemu_block *block, size_t index);

int qemu_plugin_install(uint64_t id, const void *about_qemu, int argc, char **argv);
const int qemu_plugin_version = QEMU_MAJOR < 9 ? 1 : 2;

typedef struct block_place {
    uint64_t address, length;
} block_place;

static footprint taken;
static bool tracing, listing;

/* For a given value this is a bijection, so one difference between two traces always shows. */
static void note(uint64_t value) {
    taken.digest = (taken.digest ^ taken.digest >> 32 ^ value) * 0x9e3779b97f4a7c15;
}

static void note_block(unsigned cpu, void *data) {
    const block_place *place = data;
    (void)cpu;
    if (!tracing)
        return;
    taken.steps += place->length;
    note(place->address);
    if (listing)
        fprintf(stderr, "%" PRIx64 " %" PRIu64 "\n", place->address, place->length);
}

static void note_access(unsigned cpu, uint32_t kind, uint64_t address, void *data) {
    (void)cpu, (void)kind, (void)data;
    if (tracing)
        note(address);
}

/* A block's place lasts as long as QEMU does. */
static void watch_block(uint64_t id, qemu_block *block) {
    block_place *place = malloc(sizeof *place);
    (void)id;
    if (!place)
        abort();
    *place = (block_place){qemu_plugin_tb_vaddr(block), qemu_plugin_tb_n_insns(block)};
    qemu_plugin_register_vcpu_tb_exec_cb(block, note_block, NO_REGISTERS, place);
    for (size_t i = 0; i < place->length; i++)
        qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(block, i), note_access,
                                         NO_REGISTERS, LOADS_AND_STORES, NULL);
}

static void start_or_end(uint64_t id, unsigned cpu, int64_t number, uint64_t pipe, uint64_t a2,
                         uint64_t a3, uint64_t a4, uint64_t a5, uint64_t a6, uint64_t a7,
                         uint64_t a8) {
    (void)id, (void)cpu, (void)a2, (void)a3, (void)a4, (void)a5, (void)a6, (void)a7, (void)a8;
    if (number != TRACE_CALL)
        return;
    tracing = (int)pipe == NO_PIPE;
    if (tracing)
        taken = (footprint){0};
    else if (write((int)pipe, &taken, sizeof taken) != sizeof taken)
        abort();
    else if (listing)
        fputc('\n', stderr);
}

int qemu_plugin_install(uint64_t id, const void *about_qemu, int argc, char **argv) {
    (void)about_qemu, (void)argv;
    listing = argc > 0;
    qemu_plugin_register_vcpu_tb_trans_cb(id, watch_block);
    qemu_plugin_register_vcpu_syscall_cb(id, start_or_end);
    return 0;
}
