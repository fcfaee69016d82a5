#include "routine_costs.h"

#define COST(name, member) {name, offsetof(routine_costs, member)}
static const struct {
    const char *name;
    size_t offset;
} members[] = {
    COST("mul", mul),
    COST("sqr", sqr),
    COST("add", add),
    COST("dot_term", term),
    COST("dot_reduce", reduce),
    COST("move", move),
    COST("narrow_wave", xdbladd[0]),
    COST("wide_wave", xdbladd[1]),
    COST("wave_moves", xdbladd_moves),
    COST("gcd", gcd),
    COST("task", task),
    COST("handover", handover),
    COST("planning", planning),
    COST("region", region),
    COST("handover_kib", handover_kib),
    COST("contention", contention),
    COST("wake", wake),
    COST("wake_call", wake_call),
    COST("mul_1x8", mul_1x8),
    COST("sqr_1x8", sqr_1x8),
    COST("add_1x8", add_1x8),
    COST("dot_term_1x8", term_1x8),
    COST("dot_reduce_1x8", reduce_1x8),
};

const char *cost_name(size_t index) {
    return index < sizeof members / sizeof *members ? members[index].name : NULL;
}

double *cost_at(routine_costs *costs, size_t index) {
    return (double *)((char *)costs + members[index].offset);
}

double cost_curve_step(const routine_costs *k) {
    return 4 * k->mul + 2 * k->sqr + 4 * k->add;
}

routine_costs costs_of_products(unsigned degree) {
    return degree == 1 ? (routine_costs){.lanes = 1, .mul = 1, .sqr = 1, .term = 1}
                       : (routine_costs){.lanes = 1, .mul = 3, .sqr = 2, .term = 3};
}

/* The shared costs were measured on a Zen 5, the GCD's at 512 bits. */
routine_costs costs_scaled(routine_costs costs, double ratio, size_t bits) {
    const double size = (double)bits / 512;
    costs.mul *= ratio * ratio;
    costs.sqr *= ratio * ratio;
    costs.term *= ratio * ratio;
    costs.reduce *= ratio * ratio;
    costs.xdbladd_moves *= ratio;
    costs.add *= ratio;
    costs.move *= ratio;
    costs.gcd = 9000 * size * (0.7 + 0.3 * size);
    costs.task = 60;
    costs.handover = 500;
    costs.planning = 85;
    costs.region = 12000;
    costs.handover_kib = 65;
    costs.contention = 75;
    costs.wake = 55000;
    costs.wake_call = 17000;
    return costs;
}

routine_costs costs_skipping(routine_costs costs, double share) {
    const double saved = share * (costs.mul - costs.term);
    costs.mul -= saved, costs.sqr -= saved, costs.reduce -= saved;
    return costs;
}

/* At B-SIDH's widths a routine's fixed costs count, and costs_scaled leaves those out. */
routine_costs costs_of_quadratic(routine_costs base) {
    const double reduce = 1.6 * base.reduce + base.add;
    routine_costs costs = base;
    costs.mul = 4 * base.term + 2 * reduce + 2 * base.add;
    costs.sqr = 2 * (base.term + reduce) + 2 * base.add;
    costs.add = 2 * base.add;
    costs.term = 4 * base.term;
    costs.reduce = 4 * reduce + 2 * base.add;
    costs.move = 2 * base.move;
    costs.xdbladd[0] = costs.xdbladd[1] = 3 * costs.mul + 16 * base.add;
    costs.xdbladd_moves = 2 * base.xdbladd_moves;
    return costs;
}

static routine_costs on_one_lane(routine_costs costs) {
    costs.lanes = 1;
    costs.xmul[0] = costs.xmul[1] = XMUL_BY_DACS;
    costs.move = costs.xdbladd_moves = costs.xdbladd[0] = costs.xdbladd[1] = 0;
    costs.dac_step[0] = costs.dac_step[1] = costs.winograd_pair = 0;
    costs.ladder_saving = costs.ladder_table = 0;
    costs.fused_three_point_ladder = false;
    return costs;
}

routine_costs costs_of_simd_batch(routine_costs costs) {
    costs.gcd *= costs.lanes;
    return on_one_lane(costs);
}

routine_costs costs_of_1x8(routine_costs costs) {
    costs.mul = costs.mul_1x8, costs.sqr = costs.sqr_1x8, costs.add = costs.add_1x8;
    costs.term = costs.term_1x8, costs.reduce = costs.reduce_1x8;
    return on_one_lane(costs);
}

routine_costs costs_scaling_1x8(routine_costs costs, double factor) {
    costs.mul_1x8 *= factor, costs.sqr_1x8 *= factor, costs.add_1x8 *= factor;
    costs.term_1x8 *= factor, costs.reduce_1x8 *= factor;
    return costs;
}
