#include "stepper.h"

#include <Zydis/Zydis.h>
#include <cpuid.h>
#include <signal.h>
#include <string.h>
#include <ucontext.h>

#include "checks.h"

enum { TRAP_FLAG = 0x100 };

/* The components of the XSAVE area that hold vector registers. */
enum { XMM = 1, YMM_UPPER = 2, ZMM_UPPER = 6, ZMM_LATER = 7 };

static unsigned saved_at[ZMM_LATER + 1] = {[XMM] = 160};
static ZydisDecoder decoder;
static footprint taken;
static volatile bool stepping;

static void note(uint64_t value) {
    taken.digest ^= value;
    taken.digest = next_random(&taken.digest);
}

/* 0 for none, and for the instruction pointer, which is noted anyway. */
static uint64_t value_of(ZydisRegister named, const greg_t *saved) {
    static const int places[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                 REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                 REG_R12, REG_R13, REG_R14, REG_R15};
    if (named == ZYDIS_REGISTER_NONE || named == ZYDIS_REGISTER_RIP)
        return 0;
    require(ZydisRegisterGetClass(named) == ZYDIS_REGCLASS_GPR64, "an address cannot be followed");
    return (uint64_t)saved[places[ZydisRegisterGetId(named)]];
}

/* A gather's or a scatter's indices. */
static void note_vector(ZydisRegister named, const uint8_t *area) {
    const size_t id = (size_t)ZydisRegisterGetId(named);
    const size_t bytes = ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, named) / 8;
    for (size_t i = 0; i < bytes; i += sizeof(uint64_t)) {
        const size_t at = id >= 16 ? saved_at[ZMM_LATER] + 64 * (id - 16) + i
                          : i < 16 ? saved_at[XMM] + 16 * id + i
                          : i < 32 ? saved_at[YMM_UPPER] + 16 * id + i - 16
                                   : saved_at[ZMM_UPPER] + 32 * id + i - 32;
        uint64_t word;
        memcpy(&word, area + at, sizeof word);
        note(word);
    }
}

static void note_address(const ZydisDecodedOperandMem *address, const mcontext_t *saved) {
    const uint64_t base = value_of(address->base, saved->gregs);
    if (address->type == ZYDIS_MEMOP_TYPE_VSIB) {
        note(base);
        note_vector(address->index, (const uint8_t *)saved->fpregs);
    } else {
        note(base + address->scale * value_of(address->index, saved->gregs));
    }
}

static void on_trap(int signal, siginfo_t *info, void *context) {
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    greg_t *saved = machine->gregs;
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    (void)signal, (void)info;
    saved[REG_EFL] = stepping ? saved[REG_EFL] | TRAP_FLAG : saved[REG_EFL] & ~TRAP_FLAG;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const void *next = (const void *)saved[REG_RIP];
    require(ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, next, ZYDIS_MAX_INSTRUCTION_LENGTH,
                                                &instruction, operands)),
            "an unknown instruction");
    taken.steps++;
    note((uint64_t)saved[REG_RIP]);
    for (const ZydisDecodedOperand *o = operands; o < operands + instruction.operand_count; o++)
        if (o->type == ZYDIS_OPERAND_TYPE_MEMORY && o->mem.type != ZYDIS_MEMOP_TYPE_AGEN &&
            instruction.mnemonic != ZYDIS_MNEMONIC_NOP)
            note_address(&o->mem, machine);
}

footprint step_through(void (*function)(void)) {
    const struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    for (unsigned part = YMM_UPPER, unused; part <= ZMM_LATER; part++)
        __cpuid_count(0xd, part, unused, saved_at[part], unused, unused);
    require(sigaction(SIGTRAP, &action, NULL) == 0, "no handler");
    taken = (footprint){0};
    stepping = true;
    __asm__ volatile("int3" : : : "memory");
    function();
    stepping = false;
    __asm__ volatile("" : : : "memory");
    return taken;
}
