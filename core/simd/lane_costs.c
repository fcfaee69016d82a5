#include "lane_costs.h"

#include "field_1x8.h"
#include "field_lanes.h"

/* The work of routines/wide.h, in limb products. Its other steps were measured against those. */
enum { PER_LIMB_OF_CUT = 12, PER_COLUMN = 8 };

static size_t product_work(vector_unit u, size_t m, size_t n, product_kind kind) {
    const size_t h = karatsuba_cut(u, m, n, kind);
    if (h == 0)
        return m * ((kind == SQUARE ? n / 2 + 2 : n) + 1);
    return 2 * product_work(u, h, h, kind) + product_work(u, m - h, n - h, kind) +
           PER_LIMB_OF_CUT * h;
}

static size_t limbs_between(const reducer *by, size_t from, size_t to) {
    from = MAX(from, by->first), to = MIN(to, by->end);
    return from < to ? to - from : 0;
}

static size_t reduction_work(vector_unit u, const reducer *by, size_t count) {
    const size_t halves[] = {half_in_strips(u, count), count - half_in_strips(u, count)};
    size_t work = 0;
    if (count <= MAX(LONGEST_PLAIN_REDUCTION, by->first))
        return count * (limbs_between(by, 0, count) + PER_COLUMN);
    for (size_t i = 0; i < 2; i++)
        work += reduction_work(u, by, halves[i]) +
                product_work(u, halves[i], limbs_between(by, halves[i], count), ONE_PRODUCT);
    return work;
}

/* Rows in registers: a product is 2 n^2 limb products. A short row of whole products waits for its
 * quotient as long as five more limbs would take. */
static routine_costs in_registers(const lane_measures *measured, size_t n, size_t bits) {
    const double ratio = (double)n / (double)measured->limbs;
    routine_costs k = costs_scaled(measured->costs, ratio, bits);
    if (!SPLITS_PRODUCTS(measured->unit.radix_bits) && ratio < 1) {
        const double waits = (double)(n + 5) / (double)(measured->limbs + 5) / ratio;
        k.mul *= waits, k.term *= waits, k.reduce *= waits;
    }
    return k;
}

/* The routines with a lane for each value. Only unrolled ones and strips have quicker squares. */
static routine_costs at_width(const lane_measures *measured, size_t n, size_t bits,
                              size_t two_power) {
    const vector_unit u = measured->unit;
    const reducer by = reducer_for(u, bits, two_power);
    routine_costs costs = in_registers(measured, n, bits);
    if (is_unrolled(u, n))
        return costs;
    costs.sqr = costs.mul;
    costs.move *= SPLITS_PRODUCTS(u.radix_bits) ? 1.6 : 1; /* which were measured unrolled */
    if (!takes_wide_products(u, n, &by))
        return costs;
    const double unit = costs.mul / (double)(2 * n * n);
    costs.reduce = unit * (double)reduction_work(u, &by, n);
    costs.term = unit * (double)product_work(u, n, n, SUM_OF_PRODUCTS);
    costs.mul = unit * (double)product_work(u, n, n, ONE_PRODUCT) + costs.reduce;
    costs.sqr = unit * (double)product_work(u, n, n, SQUARE) + costs.reduce;
    return costs;
}

/* An xDBLADD is three products, and waits for the carries of the sums between them. */
static double xdbladd_in_full(const routine_costs *k, double mul, unsigned degree) {
    return 3 * mul + MAX(4.5 * degree * k->add, 60);
}

/* Measured: what a paired product loses if it has only 16 registers. */
static double spills(vector_unit u, size_t n) {
    return u.registers > 16 ? 1 : 1.15 + 0.016 * (double)(MAX(n, 22) - 22);
}

/* The same with two lanes for each value. Those products skip no zero limbs. */
static double xdbladd_in_pairs(const lane_measures *measured, size_t n, size_t bits) {
    const double mul = in_registers(measured, n, bits).mul * spills(measured->unit, n);
    if (has_unrolled_pairs(measured->unit, n, bits))
        return 1.6 * mul + (n == 10 ? 39 : 60);
    return 1.45 * mul * (double)(n + n % 2) / (double)n + 100;
}

/* A ladder takes an xDBLADD for each bit, on four values for each point. A DAC takes one and a half
 * on two values, so it wins wherever an xDBLADD on half as many values is much quicker. One of a
 * DAC's three products is a square. */
static routine_costs in_fp(routine_costs costs, const lane_measures *measured, size_t n,
                           size_t bits) {
    const vector_unit u = measured->unit;
    const double full = xdbladd_in_full(&costs, costs.mul, 1);
    const double paired = has_paired_layout(u, n, 1) ? xdbladd_in_pairs(measured, n, bits) : full;
    const bool unrolled = has_unrolled_pairs(u, n, bits);
    costs.xdbladd[0] = u.lanes == 8 ? paired : full;
    costs.xdbladd[1] = u.lanes == 8 ? full : 2 * full;
    costs.dac_step[0] = (unrolled ? 0.92 : 0.97) * paired / costs.xdbladd[0];
    costs.dac_step[1] = u.lanes == 8 ? costs.dac_step[0] : 0.97;
    if (unrolled && u.lanes == 8)
        costs.ladder_saving = 0.17, costs.ladder_table = 1;
    if (unrolled && measured->halved) /* one point's vectors are half as long */
        costs.dac_step[0] = n == 10 ? 0.57 : 0.48;
    for (size_t i = 0; i < 2; i++)
        costs.xmul[i] = DAC_STEPS_PER_BIT * costs.dac_step[i] * costs.xdbladd[0] < costs.xdbladd[i]
                            ? XMUL_BY_DACS
                            : XMUL_BY_LADDER;
    return costs;
}

static routine_costs in_fp2(routine_costs base, vector_unit u, size_t n) {
    const double two_terms = 2 * base.term + base.reduce;
    routine_costs costs = costs_of_quadratic(base);
    costs.mul = 2 * (two_terms + base.add);
    costs.sqr = 2 * (base.mul + base.add);
    costs.reduce = 4 * base.reduce + 2 * base.add;
    if (has_quadratic_dot(u, n)) {
        costs.term = 3.2 * base.term;
        costs.reduce = 3.2 * base.reduce;
        costs.mul = costs.sqr = 0.9 * (costs.term + costs.reduce);
        costs.winograd_pair = 1.12;
    }
    const double full = xdbladd_in_full(&base, costs.mul, 2);
    costs.xdbladd[0] =
        has_paired_layout(u, n, 2) ? 3 * two_terms + (is_unrolled(u, n) ? 8 : 12) * base.add : full;
    costs.xdbladd[1] = u.lanes == 8 ? full : 2 * full;
    costs.xmul[0] = costs.xmul[1] = XMUL_BY_LADDER;
    costs.fused_three_point_ladder = true;
    return costs;
}

/* An 8x1-way term of 10 limbs is 200 instructions. The 1x8-way routines run theirs a little slower,
 * and their carries take as long as some sums. */
static routine_costs with_1x8(routine_costs costs, routine_costs measured, size_t bits,
                              size_t two_power) {
    const size_t vectors = vectors_1x8(bits);
    const size_t in_row = vectors - zero_vectors_1x8(bits, two_power);
    const double instruction = 1.07 * measured.term / 200, v = (double)vectors;
    costs.add_1x8 = measured.add * (1.2 + 0.2 * v);
    costs.term_1x8 = instruction * 2 * (double)limbs_1x8(bits) * v;
    costs.reduce_1x8 = instruction * 2 * (double)(limbs_1x8(bits) * in_row) + 1.6 * costs.add_1x8;
    costs.mul_1x8 = costs.term_1x8 + costs.reduce_1x8;
    costs.sqr_1x8 = costs.mul_1x8 - costs.term_1x8 * 0.4 * (v - 1) / v;
    return costs;
}

routine_costs costs_of_lanes(const lane_measures *measured, size_t bits, size_t two_power,
                             unsigned degree) {
    const vector_unit u = measured->unit;
    const size_t n = lane_limbs_for(u, bits, degree);
    routine_costs costs = at_width(measured, n, bits, two_power);
    if (degree == 2)
        return in_fp2(costs, u, n);
    if (u.lanes == LIMBS_1X8 && u.radix_bits == RADIX_1X8 &&
        limbs_1x8(bits) > 2 * (size_t)LIMBS_1X8)
        costs = with_1x8(costs, measured->costs, bits, two_power);
    return in_fp(costs, measured, n, bits);
}
