/* The descriptor DESCRIPTOR, named NAME: the plain routines in the unit of a real back end. */
#include "lane_backend.h"

static bool runs_on(const cpu_info *cpu) {
    (void)cpu;
    return true;
}

static routine_costs costs(const cpu_info *cpu, size_t bits, size_t two_power, unsigned degree) {
    const lane_measures like_zen5 = {
        BACKEND_UNIT,
        520 / RADIX_BITS,
        {BACKEND_LANES, 68, 64, 10, 31, 44, .move = 15, .xdbladd_moves = 90},
        false};
    return (void)cpu, costs_of_lanes(&like_zen5, bits, two_power, degree);
}

const backend DESCRIPTOR = {NAME,          -1,         "",           runs_on,
                            RADIX_BITS,    SPARE_BITS, has_own_rows, costs,
                            size_of_lanes, open_lanes, NULL};
