/* MUL/UMULH assembly for aarch64, from core/asm/aarch64. */
#include "backend.h"
#include "field_arm64.h"

/* MemorySanitizer would take all that the assembly writes for undefined. */
static bool runs_on(const cpu_info *cpu) {
    (void)cpu;
#if defined(HAS_ASSEMBLY) && !defined(CT_MEMORY_SANITIZER)
    return true;
#else
    return false;
#endif
}

static bool specialised(size_t bits, unsigned degree) {
    (void)bits, (void)degree;
    return true;
}

/* These are modelled, not measured: the cycles that `perf/arm64-model --costs` prints for a
 * Neoverse V2, at 3 GHz. A width takes the first row that is as wide, or else the last. */
static const struct modelled_width {
    size_t limbs;
    double mul, sqr, add, term, reduce;
} modelled[] = {
    {4, 36, 32, 3, 19, 19},
    {5, 54, 49, 5, 29, 28},
    {6, 77, 68, 5, 41, 41},
    {7, 104, 90, 6, 55, 57},
    {8, 135, 115, 7, 71, 73},
    {10, 250, 205, 19, 114, 134},
    {16, 602, 486, 29, 284, 313},
    {24, 1263, 1041, 45, 618, 642},
    {32, 2133, 1779, 60, 1020, 1105},
    {64, 7659, 6505, 152, 3284, 4360},
    {128, 27567, 24066, 314, 10317, 17193},
};

enum { CYCLES_PER_NANOSECOND = 3 };

static routine_costs costs(const cpu_info *cpu, size_t bits, size_t two_power, unsigned degree) {
    const size_t n = modulus_limbs_for(bits);
    const struct modelled_width *m = modelled;
    while (m->limbs < n && m + 1 < modelled + sizeof modelled / sizeof *modelled)
        m++;
    const double ns = 1.0 / CYCLES_PER_NANOSECOND;
    const routine_costs row = {1,
                               .mul = ns * m->mul,
                               .sqr = ns * m->sqr,
                               .add = ns * m->add,
                               .term = ns * m->term,
                               .reduce = ns * m->reduce};
    const double skipped = (double)arm64_skipped_limbs(n, two_power / LIMB_BITS) / (double)n;
    const routine_costs fp =
        costs_skipping(costs_scaled(row, (double)n / (double)m->limbs, bits), skipped);
    (void)cpu;
    return degree == 1 ? fp : costs_of_quadratic(fp);
}

static const field *open_field(void *room, const limb *p, size_t bits, unsigned degree) {
#ifdef HAS_ASSEMBLY
    field_init_arm64(room, p, bits);
#else
    (void)p, (void)bits;
#endif
    return scalar_field_of(room, degree);
}

const backend backend_arm64 = {
    .name = "arm64",
    .number = 6,
    .needs = "aarch64",
    .runs_on = runs_on,
    .limb_bits = LIMB_BITS,
    .spare_bits = 1,
    .specialised = specialised,
    .costs = costs,
    .size = scalar_field_size,
    .open = open_field,
};
