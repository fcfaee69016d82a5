#include "cpu.h"

#include <stdatomic.h>
#include <stdbool.h>

#ifdef __x86_64__
#include <cpuid.h>

static cpuid_leaf ask(unsigned leaf, unsigned subleaf) {
    cpuid_leaf r;
    __cpuid_count(leaf, subleaf, r.eax, r.ebx, r.ecx, r.edx);
    return r;
}
#endif

static cpu_info ask_all(void) {
    cpu_info cpu = {0};
#ifdef __x86_64__
    cpu.leaf_1 = ask(1, 0);
    if (ask(0, 0).eax >= 7)
        cpu.leaf_7[0] = ask(7, 0);
    if (cpu.leaf_7[0].eax >= 1)
        cpu.leaf_7[1] = ask(7, 1);
    if (cpu.leaf_1.ecx & bit_OSXSAVE)
        __asm__("xgetbv" : "=a"(cpu.saved_registers) : "c"(0) : "edx");
#endif
    return cpu;
}

/* Under a hypervisor each question takes some 25 microseconds, so the first answer is kept. Nobody
 * waits for it, as the thread that is writing it may not have survived a fork. */
cpu_info cpu_here(void) {
    static cpu_info kept;
    static atomic_bool claimed, written;
    if (atomic_load(&written))
        return kept;
    const cpu_info cpu = ask_all();
    if (!atomic_exchange(&claimed, true)) {
        kept = cpu;
        atomic_store(&written, true);
    }
    return cpu;
}
