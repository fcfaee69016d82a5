/* An estimate is for one bit of a scalar multiplication, with the isogenies that come with it.
 * Those fill the lanes only in part. A team shares all this work but a serial chain of doublings.
 * The weights were fitted to the simulator on the built-in sets, and a test holds them to it. */
#include "estimates.h"

/* By the method that the back end prefers. */
static double bit_in_lanes(const routine_costs *k, bool two_points) {
    return k->xmul[two_points] == XMUL_BY_LADDER
               ? ladder_step_cost(k, two_points)
               : DAC_STEPS_PER_BIT * k->dac_step[two_points] * k->xdbladd[0];
}

/* For each point, where two go together. */
static double bit_of_work(const routine_costs *k) {
    return k->lanes > 1 ? bit_in_lanes(k, true) / 2 : DAC_STEPS_PER_BIT * cost_curve_step(k);
}

/* Without lanes, a ladder's additions go to another worker. */
static double bit_of_chain(const routine_costs *k) {
    return k->lanes > 1 ? bit_in_lanes(k, false) : cost_curve_step(k);
}

static double on_team(double work, double serial, unsigned workers) {
    return (work + (workers - 1) * serial) / workers;
}

double estimate_csidh(const routine_costs *k, unsigned workers) {
    const double isogenies = 10 * k->mul * (1.0 / k->lanes + 0.11);
    return on_team(bit_of_work(k) + isogenies, 0.84 * bit_of_chain(k), workers);
}

/* A tenth of the steps serve only some of the instances. */
double estimate_in_simd_batch(const routine_costs *k) {
    const routine_costs batched = costs_of_simd_batch(*k);
    return 1.1 * estimate_csidh(&batched, 1) / k->lanes;
}

double estimate_bsidh(const routine_costs *k, unsigned workers, double roots_per_bit) {
    const double small_steps = k->mul * (1.0 / k->lanes + 1.25);
    const double resultants =
        7.7 * roots_per_bit * roots_per_bit * k->term * (1.0 / k->lanes + 0.05);
    return on_team(bit_of_work(k) + small_steps + resultants, k->mul + 0.58 * bit_of_chain(k),
                   workers);
}

bool costs_favour_1x8(const routine_costs *k, unsigned workers) {
    const routine_costs in_1x8 = costs_of_1x8(*k);
    return k->mul_1x8 > 0 && k->sqr_1x8 > 0 && k->add_1x8 > 0 && k->term_1x8 > 0 &&
           estimate_csidh(&in_1x8, workers) < estimate_csidh(k, workers);
}
