/* On aarch64, every thread that handles a secret has PSTATE.DIT set, and gets its own value back.
 */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"
#include "lender.h"
#include "operations.h"

static atomic_uint looks, looks_by_workers, wrong_looks;
static thread_handle caller;
static bool hosts_bit;

#if defined(HAS_DIT) && defined(EMULATED)
#include <sys/auxv.h>

__typeof__(getauxval) __real_getauxval, __wrap_getauxval;

/* QEMU 7 has the bit, but says so only in the CPU's ID register. */
unsigned long __wrap_getauxval(unsigned long type) {
    const unsigned long value = __real_getauxval(type);
    uint64_t features = 0;
    if (type == AT_HWCAP && value & HWCAP_CPUID)
        __asm__ volatile("mrs %0, id_aa64pfr0_el1" : "=r"(features));
    return features >> 48 & 15 ? value | HWCAP_DIT : value;
}
#endif

static void look(void) {
    looks++;
    looks_by_workers += !thread_is_current(caller);
    wrong_looks += !dit_get();
}

__typeof__(is_cancelled) __real_is_cancelled, __wrap_is_cancelled;
__typeof__(shake256) __real_shake256, __wrap_shake256;
__typeof__(scrub_thread) __wrap_scrub_thread;

/* The library asks this before each task. */
bool __wrap_is_cancelled(cancellation *c) {
    look();
    return __real_is_cancelled(c);
}

isomt_status __wrap_shake256(uint8_t *output, size_t size, const hash_input *inputs, size_t count) {
    look();
    return __real_shake256(output, size, inputs, count);
}

/* Every call on secrets ends with this. */
void __wrap_scrub_thread(scrub_depth depth) {
    (void)depth;
    look();
}

/* This callback clears the bit, and the library has to set it again. */
static int draw(void *s, uint8_t *buffer, size_t size) {
    look();
    dit_exchange(false);
    return fill_from_state(&((scene *)s)->random, buffer, size);
}

static worker_function *lent_work;

/* A new thread inherits the bit, but a host's pool may be older than the call. */
static void work_as_hosts_thread(void *job, unsigned index) {
    const bool before = dit_exchange(hosts_bit);
    lent_work(job, index);
    require(dit_exchange(before) == hosts_bit, "a lent thread's DIT has changed");
}

static void lend(void *state, unsigned count, int crowded, isomt_worker_function *work, void *job) {
    lent_work = work;
    run_on_openmp(state, count, crowded, work_as_hosts_thread, job);
}

static void try_secret_calls(const setup *how, bool lends, const char *names) {
    scene *s = scene_open(how, best_backend(true));
    check(isomt_context_lend_threads(s->context, NULL, lends ? lend : NULL, NULL));
    FOR_EACH_OPERATION(op, s, SECRET, names) {
        operation_prepare(op, s, 1);
        check(isomt_context_set_random(s->context, draw, s));
        looks = wrong_looks = 0;
        dit_exchange(hosts_bit);
        check(op->call(s));
        require(dit_exchange(false) == hosts_bit, "the caller's DIT has changed");
        require(wrong_looks == 0, "work is done without DIT");
        require(looks > 0 || !(op->traits & (KEEPS | HASHES | USES_TEAM)), "nothing was seen");
    }
    scene_close(s);
}

static void try_all(void) {
    static const char coding[] = " export import write_foreign read_foreign export_shared "
                                 "sort_words hash_as_dh write_pem read_pem ";
    try_secret_calls(&(setup){"toy", "few-ctidh", .threads = 1}, false, NULL);
    try_secret_calls(&(setup){"toy-bsidh", .threads = 1}, false, NULL);
    try_secret_calls(&(setup){"csidh-512", "ctidh", .threads = 1}, false, coding);
    for (int lends = 0; lends < 2; lends++) {
        const setup three = {"mid", "few-oayt", 3, .strategy = ISOMT_STRATEGY_PARALLEL};
        looks_by_workers = 0;
        for (int tries = 0; tries < 100 && looks_by_workers == 0; tries++)
            try_secret_calls(&three, lends, " action batch ");
        require(looks_by_workers > 0, "no worker took a task");
    }
}

int main(void) {
    if (!dit_exists()) {
        puts("skipped: this CPU has no PSTATE.DIT");
        return SKIPPED;
    }
    caller = thread_current();
    dit_exchange(false);
    look();
    require(wrong_looks == 1, "a clear bit passes");
    try_all();
    hosts_bit = true;
    try_all();
    return EXIT_SUCCESS;
}
