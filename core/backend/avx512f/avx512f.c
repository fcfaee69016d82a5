/* Eight lanes of AVX-512F's 32-bit multiplier: core/simd/routines over instructions.h. A prime that
 * would take too many of its short limbs is left to adx. */
#include "lane_backend.h"
#include "x86_features.h"

extern const backend backend_adx;

static bool in_lanes(size_t bits) {
    return lane_limbs_for(BACKEND_UNIT, bits, 2) <= MAX_RADIX_LIMBS;
}

static bool runs_on(const cpu_info *cpu) {
    return has_vectors(cpu, X86_AVX2 | X86_AVX512F | X86_BMI2 | X86_ADX);
}

/* The first row was measured on a Zen 5, which runs four vector instructions in a cycle. The CPUs
 * that need this back end run two. Their row is modelled: it is 1.4 times the first, which gives
 * the ratio to adx that a prototype of the product had on a Skylake server. */
static routine_costs costs(const cpu_info *cpu, size_t bits, size_t two_power, unsigned degree) {
    const lane_measures zen5 = {
        BACKEND_UNIT,
        19,
        {8, 165, 165, 26, .term = 68, .reduce = 105, .move = 50, .xdbladd_moves = 280},
        false};
    const lane_measures others = {
        BACKEND_UNIT,
        19,
        {8, 231, 231, 36, .term = 95, .reduce = 147, .move = 70, .xdbladd_moves = 390},
        false};
    const lane_measures *measured = x86_family(cpu) == FAMILY_OF_ZEN5 ? &zen5 : &others;
    return in_lanes(bits) ? costs_of_lanes(measured, bits, two_power, degree)
                          : backend_adx.costs(cpu, bits, two_power, degree);
}

static bool specialised(size_t bits, unsigned degree) {
    return (in_lanes(bits) ? has_own_rows : backend_adx.specialised)(bits, degree);
}

static size_t size(size_t bits) {
    return (in_lanes(bits) ? size_of_lanes : backend_adx.size)(bits);
}

static const field *open_field(void *room, const limb *p, size_t bits, unsigned degree) {
    return (in_lanes(bits) ? open_lanes : backend_adx.open)(room, p, bits, degree);
}

const backend backend_avx512f = {
    .name = "avx512f",
    .number = 5,
    .needs = "AVX-512F, BMI2 and ADX",
    .runs_on = runs_on,
    .limb_bits = RADIX_BITS,
    .spare_bits = SPARE_BITS,
    .specialised = specialised,
    .costs = costs,
    .size = size,
    .open = open_field,
};
