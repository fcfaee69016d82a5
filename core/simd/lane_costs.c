#include "lane_costs.h"

#include "field_1x8.h"
#include "field_lanes.h"

/* The work of routines/wide.h, in limb products. Its other steps were measured against those. */
enum { PER_LIMB_OF_CUT = 12, PER_COLUMN = 8 };

static size_t product_work(size_t m, size_t n, product_kind kind) {
    const size_t h = karatsuba_cut(m, n, kind);
    if (h == 0)
        return m * ((kind == SQUARE ? n / 2 + 2 : n) + 1);
    return 2 * product_work(h, h, kind) + product_work(m - h, n - h, kind) + PER_LIMB_OF_CUT * h;
}

static size_t limbs_between(const reducer *by, size_t from, size_t to) {
    from = MAX(from, by->first), to = MIN(to, by->end);
    return from < to ? to - from : 0;
}

static size_t reduction_work(const reducer *by, size_t count) {
    const size_t halves[] = {half_in_strips(count), count - half_in_strips(count)};
    size_t work = 0;
    if (count <= MAX(LONGEST_PLAIN_REDUCTION, by->first))
        return count * (limbs_between(by, 0, count) + PER_COLUMN);
    for (size_t i = 0; i < 2; i++)
        work += reduction_work(by, halves[i]) +
                product_work(halves[i], limbs_between(by, halves[i], count), ONE_PRODUCT);
    return work;
}

/* The 8x1-way routines. A product in registers is 2 n^2 limb products. */
static routine_costs at_width(routine_costs measured, size_t bits, size_t two_power) {
    const size_t n = lane_limbs_for(bits);
    routine_costs costs = costs_scaled(measured, (double)n / 10, bits);
    if (n <= LARGEST_IN_REGISTERS)
        return costs;
    const reducer by = reducer_for(bits, two_power);
    const double unit = costs.mul / (double)(2 * n * n);
    costs.reduce = unit * (double)reduction_work(&by, n);
    costs.term = unit * (double)product_work(n, n, SUM_OF_PRODUCTS);
    costs.mul = unit * (double)product_work(n, n, ONE_PRODUCT) + costs.reduce;
    costs.sqr = unit * (double)product_work(n, n, SQUARE) + costs.reduce;
    return costs;
}

/* Three 4x2-way products and the sums between them. They skip no zero limbs. */
static double xdbladd_4x2(routine_costs measured, size_t bits) {
    const bool is_short = lane_limbs_for(bits) == LARGEST_IN_REGISTERS;
    return 1.6 * at_width(measured, bits, 1).mul + (is_short ? 39 : 60);
}

/* An xDBLADD is three products and the sums between them. `in_4x2` is a 4x2-way one, or 0.
 *
 * A ladder takes an xDBLADD for each bit, on four values for each point. A DAC takes one and a half
 * on two values, so it wins wherever an xDBLADD on half as many values is quicker. */
static routine_costs in_fp(routine_costs costs, size_t limbs, double in_4x2, bool halved) {
    costs.xdbladd[0] = costs.xdbladd[1] = 3 * costs.mul + 4.5 * costs.add;
    if (in_4x2 > 0) {
        costs.xdbladd[0] = in_4x2;
        costs.dac_step[0] = limbs == 10 ? 0.57 : 0.48;
        costs.dac_step[1] = 0.92; /* one of its products is a square */
        costs.xmul[0] = halved ? XMUL_BY_DACS : XMUL_BY_LADDER;
        costs.xmul[1] = XMUL_BY_DACS;
    }
    return costs;
}

static routine_costs in_fp2(routine_costs base, size_t limbs, bool has_4x2) {
    routine_costs costs = costs_of_quadratic(base);
    if (limbs <= LARGEST_QUADRATIC) {
        costs.term = 3.2 * base.term;
        costs.reduce = 3.2 * base.reduce;
        costs.mul = costs.term + costs.reduce;
        costs.sqr = 0.8 * costs.mul;
        costs.winograd_pair = 1.12;
        costs.xdbladd[0] = costs.xdbladd[1] = 3 * costs.mul + 24 * base.add;
    }
    if (has_4x2)
        costs.xdbladd[0] = 3 * (2 * base.term + base.reduce) + 8 * base.add;
    costs.fused_three_point_ladder = has_4x2;
    return costs;
}

/* An 8x1-way term of 10 limbs is 200 instructions. The 1x8-way routines run theirs a little slower,
 * and their carries take as long as some sums. */
static routine_costs with_1x8(routine_costs costs, routine_costs measured, size_t bits,
                              size_t two_power) {
    const size_t vectors = words_1x8(bits) / LIMBS_1X8;
    const size_t in_row = vectors - zero_vectors_1x8(bits, two_power);
    const double instruction = 1.07 * measured.term / 200, v = (double)vectors;
    costs.add_1x8 = measured.add * (1.2 + 0.2 * v);
    costs.term_1x8 = instruction * 2 * LIMBS_1X8 * v * v;
    costs.reduce_1x8 = instruction * 2 * (double)(limbs_1x8(bits) * in_row) + 1.6 * costs.add_1x8;
    costs.mul_1x8 = costs.term_1x8 + costs.reduce_1x8;
    costs.sqr_1x8 = costs.mul_1x8 - costs.term_1x8 * 0.4 * (v - 1) / v;
    return costs;
}

routine_costs costs_of_lanes(routine_costs measured, bool halved, size_t bits, size_t two_power,
                             unsigned degree) {
    const size_t limbs = lane_limbs_for(bits);
    const bool has_4x2 = measured.lanes == 8 && lanes_have_4x2(bits, degree);
    routine_costs costs = at_width(measured, bits, two_power);
    costs.xmul[0] = costs.xmul[1] = XMUL_BY_LADDER;
    if (measured.lanes == LIMBS_1X8 && degree == 1 && limbs_1x8(bits) > 2 * (size_t)LIMBS_1X8)
        costs = with_1x8(costs, measured, bits, two_power);
    return degree == 1 ? in_fp(costs, limbs, has_4x2 ? xdbladd_4x2(measured, bits) : 0, halved)
                       : in_fp2(costs, limbs, has_4x2);
}
