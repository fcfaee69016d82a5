/* Estimates of an operation's time, for choosing among fields before anything is planned. Only the
 * ratio of two estimates of one operation means anything. */
#pragma once

#include "routine_costs.h"

double estimate_csidh(const routine_costs *costs, unsigned workers);

/* For one of many actions, on one worker. */
double estimate_in_simd_batch(const routine_costs *costs);

/* `roots_per_bit` is the sum of the square roots of the steps' degrees, over the sum of their bits:
 * from under 1 for SIDH to about 5. */
double estimate_bsidh(const routine_costs *costs, unsigned workers, double roots_per_bit);

/* Whether so many workers finish one action sooner in the 1x8-way field than in lanes. */
bool costs_favour_1x8(const routine_costs *lanes, unsigned workers);
