/* The descriptor, but for what differs in the tests' copy; see instructions.h. */
#pragma once

#include "lane_backend.h"
#include "x86_features.h"

/* Measured in the EVEX form on a Zen 5. */
static inline routine_costs avx_ifma_costs(const cpu_info *cpu, size_t bits, size_t two_power,
                                           unsigned degree) {
    const lane_measures zen5 = {
        BACKEND_UNIT,
        10,
        {4, 68, 62, 12, .term = 30, .reduce = 46, .move = 9, .xdbladd_moves = 80},
        false};
    return (void)cpu, costs_of_lanes(&zen5, bits, two_power, degree);
}

#define AVX_IFMA_BACKEND(what_it_needs, test, constructor)                                         \
    {                                                                                              \
        .name = "avx-ifma",                                                                        \
        .number = 4,                                                                               \
        .needs = (what_it_needs),                                                                  \
        .runs_on = (test),                                                                         \
        .limb_bits = RADIX_BITS,                                                                   \
        .spare_bits = SPARE_BITS,                                                                  \
        .specialised = has_own_rows,                                                               \
        .costs = avx_ifma_costs,                                                                   \
        .size = size_of_lanes,                                                                     \
        .open = (constructor),                                                                     \
    }
