/* Eight lanes of AVX-512 IFMA: core/simd/routines over instructions.h. */
#include "field_1x8.h"
#include "lane_backend.h"
#include "x86_features.h"

static routine_costs costs(const cpu_info *cpu, size_t bits, size_t two_power, unsigned degree) {
    const lane_measures zen5 = {
        BACKEND_UNIT,
        10,
        {8, 68, 64, 10, .term = 31, .reduce = 44, .move = 15, .xdbladd_moves = 90},
        false};
    const lane_measures zen4 = {
        BACKEND_UNIT,
        10,
        {8, 120, 97, 14, .term = 58, .reduce = 75, .move = 20, .xdbladd_moves = 150},
        .halved = true};
    return costs_of_lanes(x86_family(cpu) == FAMILY_OF_ZEN4 ? &zen4 : &zen5, bits, two_power,
                          degree);
}

static const field *open_1x8(void *room, const limb *p, size_t bits) {
#ifdef LANE_CODE
    extern code_1x8 code_1x8_ifma;
    return field_init_1x8(room, code_1x8_ifma, p, bits);
#else
    (void)room, (void)p, (void)bits;
    return NULL;
#endif
}

const backend backend_ifma = {
    .name = "ifma",
    .number = 3,
    .needs = "AVX-512 IFMA",
    .runs_on = has_avx512_ifma,
    .limb_bits = RADIX_BITS,
    .spare_bits = SPARE_BITS,
    .specialised = has_own_rows,
    .costs = costs,
    .size = size_of_lanes,
    .open = open_lanes,
    .open_1x8 = open_1x8,
};
