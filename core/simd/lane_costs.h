/* The costs of a field with lanes, from those of its back end's arithmetic. */
#pragma once

#include "routine_costs.h"
#include "vector_unit.h"

typedef struct lane_measures {
    vector_unit unit;
    size_t limbs;
    routine_costs costs; /* the lanes, and Fp's arithmetic and moves at so many limbs */
    bool halved; /* the CPU runs vectors of four lanes at twice the rate of those of eight */
} lane_measures;

routine_costs costs_of_lanes(const lane_measures *measured, size_t bits, size_t two_power,
                             unsigned degree);
