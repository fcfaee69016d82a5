#include "cost_model.h"

static uint32_t floor_log2(uint32_t n) {
    return 31 - (uint32_t)__builtin_clz(n);
}

/* So many steps of KPS at once. */
static double independent_steps(const routine_costs *k, uint32_t steps) {
    return k->lanes == 1 ? cost_curve_step(k) : k->xdbladd[steps > 2] + k->xdbladd_moves;
}

double cost_xmul(const cost_model *model, const multiplier *prime, uint32_t points) {
    const routine_costs *k = &model->routines;
    const bool two = points > 1;
    if (k->xmul[two] == XMUL_BY_LADDER)
        return prime->bits * ladder_step_cost(k, two);
    return k->lanes == 1 ? points * prime->length * cost_curve_step(k)
                         : multiplier_uniform_steps(prime) * (k->dac_step[two] * k->xdbladd[0]);
}

double cost_ladder_half(const cost_model *model, uint32_t bits) {
    return bits * cost_curve_step(&model->routines);
}

double cost_doublings(const cost_model *model, uint32_t count) {
    const routine_costs *k = &model->routines;
    return count * cost_curve_step(k) + (count < AFFINE_DOUBLINGS ? 0 : k->gcd - count * k->mul);
}

double cost_three_point_ladder(const cost_model *model, uint32_t bits) {
    const routine_costs *k = &model->routines;
    return k->fused_three_point_ladder ? bits * k->xdbladd[0] : 2 * cost_ladder_half(model, bits);
}

static double monomials(const routine_costs *k, uint32_t degree) {
    if (degree == 1)
        return 0;
    if (degree % 2 == 1)
        return monomials(k, degree - 1) + (degree + 1) * k->mul;
    uint32_t half = degree / 2;
    return monomials(k, half) + (half + 1) * k->sqr + half * k->mul;
}

/* Of a list of so many terms, if the matrix needs one. */
static double correction(const cost_model *model, const index_system *ijk, uint32_t terms) {
    return ijk->winograd ? cost_dot(model, terms / 2) + model->routines.add : 0;
}

static double winograd(const cost_model *model, uint32_t terms) {
    const routine_costs *k = &model->routines;
    const uint32_t pairs = ceil_div(terms, 2);
    if (k->winograd_pair > 0)
        return pairs * k->winograd_pair * k->term + k->reduce + k->add;
    return cost_dot(model, pairs) + (terms - terms % 2 + 2) * k->add + (terms + 1) * k->move;
}

static double matrix_rows(const cost_model *model, const index_system *ijk) {
    const routine_costs *k = &model->routines;
    const uint32_t g = ijk->block_size;
    return correction(model, ijk, g + 1) + (ijk->no_images
                                                ? 2 * k->sqr + monomials(k, g)
                                                : monomials(k, 2 * g) + correction(model, ijk, g));
}

/* KPS, once the multiples are known. */
static double fill(cost_model *model, const index_system *ijk, const index_ranges *part) {
    const routine_costs *k = &model->routines;
    const uint32_t g = ijk->block_size, rows = span_size(part->rows);
    const double gather = 2 * k->move + 2 * k->add;
    double cost =
        ceil_div(span_size(part->rest), k->lanes) * (gather + (ijk->least ? 2 * k->move : 0));
    if (span_size(part->blocks) > 0)
        cost += k->add + ceil_div(span_size(part->blocks), k->lanes) * g *
                             (gather + 6 * k->mul + 5 * k->add);
    if (rows > 0 && ijk->method == RESULTANT_TREE)
        cost += rows * (gather + 2 * k->sqr + k->add) + cost_tree_build(model, rows, g + 1);
    else if (rows > 0)
        cost += ceil_div(rows, k->lanes) * (gather + matrix_rows(model, ijk));
    return cost;
}

double cost_dac(const cost_model *model, const dac *steps) {
    double cost = 0;
    for (uint32_t done = 0, count; done < steps->length; done += count) {
        count = dac_independent_steps(steps, done, ceil_div(model->routines.lanes, 2));
        cost += independent_steps(&model->routines, count);
    }
    return cost;
}

static double surplus_checks(const routine_costs *k, const index_system *ijk,
                             const kps_chunk *chunk) {
    const double per_bit = k->lanes == 1 ? 2 * cost_curve_step(k) : k->xdbladd[0];
    double cost = 0;
    for (uint32_t i = chunk->part.rest.from; ijk->dummy_free && i < chunk->part.rest.to; i++) {
        const uint32_t multiple = surplus_to_check(ijk, chunk, i);
        cost += multiple > 0 ? (floor_log2(multiple) + 1) * per_bit + 2 * (k->mul + k->add) : 0;
    }
    return cost;
}

double cost_kps(cost_model *model, const index_system *ijk, const kps_chunk *chunk) {
    return fill(model, ijk, &chunk->part) + cost_dac(model, &chunk->multiples) +
           surplus_checks(&model->routines, ijk, chunk);
}

double estimate_kps(cost_model *model, const index_system *ijk) {
    const uint32_t baby_steps = ijk->blocks * ijk->block_size, rest = rest_size(ijk);
    const index_ranges whole = {{0, ijk->rows}, {0, ijk->blocks}, {0, rest}};
    /* P is given. Square-root Velu also needs 2P, unless K has it, and the stride of I. */
    uint32_t steps =
        ijk->rows + baby_steps + rest - 1 + (ijk->rows > 1) + (baby_steps > 1 && rest == 0);
    uint32_t groups = steps;
    if (ijk->lanes > 1) {
        uint32_t depth = floor_log2(ijk->degree) + (ijk->rows > 0);
        uint32_t full = ceil_div(steps, ijk->lanes / 2) + 2;
        groups = depth > full ? depth : full;
    }
    return groups * independent_steps(&model->routines, steps / (groups + !groups)) +
           fill(model, ijk, &whole);
}

double estimate_kps_of_blocks(cost_model *model, const index_system *ijk) {
    const uint32_t blocks = MIN(ijk->blocks, ijk->lanes), width = ceil_div(ijk->lanes, 2);
    const uint32_t groups = floor_log2(row_span(ijk)) + blocks * ijk->block_size / width;
    return groups * independent_steps(&model->routines, width) +
           fill(model, ijk, &(index_ranges){.blocks = {0, blocks}});
}

/* A pass's running products: one multiplication for each factor but the first, then the fold. */
static double products(const routine_costs *k, uint32_t factors, uint32_t used, uint32_t share) {
    return ((factors > 0 ? factors - 1 : 0) * used + floor_log2(share)) * k->mul + k->move;
}

/* One polynomial of `length` coefficients at each row of the chunk. */
static double evaluation(cost_model *model, const index_system *ijk, const index_ranges *chunk,
                         uint32_t length) {
    if (ijk->method == RESULTANT_TREE)
        return cost_tree_evaluate(model, ijk->rows, length);
    return span_size(chunk->rows) * (ijk->winograd ? winograd : cost_dot)(model, length);
}

double cost_codomain_E_J(cost_model *model, const index_system *ijk) {
    const routine_costs *k = &model->routines;
    const uint32_t g = ijk->block_size;
    return g * (k->add + k->move) + cost_poly_product(model, g, 1) + correction(model, ijk, g + 1);
}

/* A pass reads its points, and for E_J squares them. */
static double read_points(const routine_costs *k, bool for_E_J) {
    return 2 * (k->move + k->add) + (for_E_J ? k->mul + 2 * k->sqr + 2 * k->add : 0);
}

static double points_E_J(cost_model *model, const index_system *ijk) {
    const routine_costs *k = &model->routines;
    const uint32_t g = ijk->block_size;
    return g * (4 * k->mul + 2 * k->add + k->move) + cost_poly_product(model, g, 2) +
           correction(model, ijk, g + 1) + correction(model, ijk, g);
}

double cost_point_E_J(cost_model *model, const index_system *ijk) {
    return read_points(&model->routines, true) + points_E_J(model, ijk);
}

double cost_resultant_codomain(cost_model *model, const index_system *ijk, uint32_t items,
                               const index_ranges *chunk) {
    const routine_costs *k = &model->routines;
    const uint32_t g = ijk->block_size, width = points_per_pass(ijk, items);
    const uint32_t share = k->lanes / width, windows = ceil_div(span_size(chunk->blocks), share);
    uint32_t factors = windows * span_size(chunk->rows) + ceil_div(span_size(chunk->rest), share);
    double cost = products(k, factors, 1, share);
    if (windows > 0)
        cost += windows * ((ijk->keeps_E_J ? 0 : cost_codomain_E_J(model, ijk)) +
                           evaluation(model, ijk, chunk, g + 1));
    return ceil_div(items, width) * cost;
}

static double points_pass(cost_model *model, const index_system *ijk, uint32_t share,
                          const index_ranges *chunk) {
    const routine_costs *k = &model->routines;
    const uint32_t g = ijk->block_size, rows = span_size(chunk->rows);
    const uint32_t windows = ceil_div(span_size(chunk->blocks), share);
    const uint32_t rest = ceil_div(span_size(chunk->rest), share);
    double cost = read_points(k, windows > 0 && !ijk->keeps_E_J) + rest * 2 * (k->mul + k->add) +
                  products(k, windows * rows + rest, 2, share);
    if (windows == 0)
        return cost;
    double row = 2 * k->add + (ijk->method == RESULTANT_TREE ? 2 * k->mul : 0);
    return cost + windows * ((ijk->keeps_E_J ? 0 : points_E_J(model, ijk)) +
                             evaluation(model, ijk, chunk, g + 1) +
                             evaluation(model, ijk, chunk, g) + rows * row);
}

double cost_resultant_points(cost_model *model, const index_system *ijk, uint32_t points,
                             const index_ranges *chunk) {
    double cost = cancels_surplus(ijk, chunk) ? 2 * points * model->routines.mul : 0;
    while (points > 0) {
        uint32_t width = points_per_pass(ijk, points);
        uint32_t passes = points < width ? 1 : points / width;
        cost += passes * points_pass(model, ijk, ijk->lanes / width, chunk);
        points = points < width ? 0 : points % width;
    }
    return cost;
}

static uint32_t ones_in(const index_system *ijk) {
    return (uint32_t)__builtin_popcount(ijk->degree | secret_degree_bits(ijk));
}

double cost_xisog_powers(const cost_model *model, const index_system *ijk) {
    const routine_costs *k = &model->routines;
    return k->add + ceil_div(2, k->lanes) *
                        (floor_log2(ijk->degree) * k->sqr + (ones_in(ijk) - 1) * k->mul + k->move);
}

double cost_xisog(const cost_model *model, const index_system *ijk, uint32_t chunks, bool raised) {
    const routine_costs *k = &model->routines;
    const uint32_t bits = raised ? 0 : floor_log2(ijk->degree);
    const double power = (bits < 3 ? 3 : bits) * k->sqr + (raised ? 1 : ones_in(ijk)) * k->mul;
    return (raised ? 1 : 2) * k->add +
           ceil_div(2, k->lanes) * (power + (chunks - 1) * k->mul + k->move);
}

double cost_xeval(const cost_model *model, uint32_t points, uint32_t chunks) {
    const routine_costs *k = &model->routines;
    return ceil_div(2 * points, k->lanes) * (k->sqr + chunks * (k->mul + k->move) + 2 * k->move);
}

double cost_even(const cost_model *model, uint32_t degree, uint32_t points) {
    const routine_costs *k = &model->routines;
    if (points == 0)
        return degree * k->sqr;
    if (degree == 2)
        return 2 * k->add + ceil_div(points, k->lanes) * (4 * k->mul + 4 * k->add + 2 * k->move);
    return k->sqr + 3 * k->add +
           ceil_div(points, k->lanes) * (6 * k->mul + 2 * k->sqr + 6 * k->add + 2 * k->move);
}

double cost_xisog_montgomery(const cost_model *model, const index_system *ijk) {
    const routine_costs *k = &model->routines;
    const uint32_t points = rest_size(ijk), elements = ceil_div(points, k->lanes);
    const uint32_t folds = floor_log2(2 * (points < k->lanes ? points : k->lanes) - 1);
    return elements * 4 * k->add + (elements - 1 + folds) * (6 * k->mul + 2 * k->add) + 8 * k->mul +
           k->sqr + 11 * k->add + 12 * k->move;
}

double cost_curve_from_two_torsion(const cost_model *model) {
    return 2 * model->routines.sqr + 3 * model->routines.add;
}

double cost_curve_from_triple(const cost_model *model) {
    return 12 * model->routines.mul + model->routines.sqr + 10 * model->routines.add;
}
