/* Chooses a walk's tree. */
#include "walk_plan.h"

#include <stdlib.h>
#include <string.h>

#include "per_curve.h"
#include "step_order.h"

static walk_plan *plan_without_tasks(const walk_spec *spec) {
    const uint32_t n = spec->step_count, factors = n + spec->cofactor_count;
    const size_t size = sizeof(walk_plan) + (n + factors) * sizeof(void *) +
                        n * (2 * sizeof(uint32_t) + sizeof(span));
    walk_plan *plan = malloc(size);
    if (!plan)
        return NULL;
    const uint32_t tables =
        spec->shortcut ? MAX_TABLES : MIN(2 * spec->setting->workers - 1, USUAL_TABLES);
    *plan = (walk_plan){
        .steps = (const degree_plan **)(plan + 1),
        .step_count = n,
        .factor_count = factors,
        .slot_count = FIRST_AUXILIARY_SLOT,
        .table_count = tables < n ? tables : n,
        .unsorted_root = spec->setting->unsorted_root,
        .memory_size = size,
    };
    plan->factors = (const multiplier **)(plan->steps + n);
    plan->leaf_slots = (uint32_t *)(plan->factors + factors);
    plan->split_points = plan->leaf_slots + n;
    plan->pushed = (span *)(plan->split_points + n);
    for (uint32_t i = n; i < factors; i++)
        plan->factors[i] = spec->cofactor[i - n];
    return plan;
}

static bool find_tree(uint32_t *split_points, const walk_spec *spec, const step_cost *costs,
                      uint32_t n, float thrift) {
    const walk_setting *s = spec->setting;
    if (spec->split_points)
        return memcpy(split_points, spec->split_points, (n - 1) * sizeof *split_points) != NULL;
    if (spec->strategy == STRATEGY_PER_CURVE)
        return per_curve_find(
            split_points, &(per_curve_walk){costs, n, s->workers, s->points, s->auxiliary_points});
    return strategy_find(split_points, spec->strategy, costs, n, s->workers, thrift);
}

/* Finds the tree for some of the steps, and gives the plan those in their order. */
static bool choose_subtree(walk_plan *plan, uint32_t *split_points, const walk_spec *spec,
                           span steps, float thrift) {
    const uint32_t n = span_size(steps);
    step_cost *costs = calloc(n + 1, sizeof *costs);
    uint32_t *order = calloc(n + 1, sizeof *order);
    bool found = costs && order;
    for (uint32_t i = 0; found && i < n; i++) {
        order[i] = i;
        costs[i] = spec->steps[steps.from + i]->cost;
    }
    found = found && find_tree(split_points, spec, costs, n, thrift) &&
            (!spec->any_order || arrange_steps(order, costs, split_points, n));
    for (uint32_t i = 0, step = steps.from; found && i < n; i++, step++) {
        plan->steps[step] = spec->steps[steps.from + order[i]];
        plan->factors[step] = plan->steps[step]->chain;
        if (i + 1 < n)
            split_points[i] += steps.from;
    }
    free(costs);
    free(order);
    return found;
}

/* Sets *taken if the user's tree has all the steps. Returns false if memory runs out. */
static bool try_own_tree(walk_plan *plan, bool *taken, const walk_spec *spec, const own_tree *own) {
    const uint32_t n = spec->step_count;
    uint32_t *degrees = calloc(2 * ((size_t)n + own->count) + 1, sizeof *degrees);
    if (!degrees)
        return false;
    uint32_t *order = degrees + n;
    for (uint32_t i = 0; i < n; i++)
        degrees[i] = spec->steps[i]->chain->value;
    *taken = own_tree_prune(plan->split_points, order, own, degrees, n, order + n);
    for (uint32_t i = 0; *taken && i < n; i++) {
        plan->steps[i] = spec->steps[order[i]];
        plan->factors[i] = plan->steps[i]->chain;
    }
    free(degrees);
    return true;
}

static bool choose_strategy(walk_plan *plan, const walk_spec *spec, float thrift) {
    const uint32_t n = spec->step_count, second = spec->second_side;
    uint32_t *split_points = plan->split_points;
    bool taken = false;
    if (spec->setting->own && !try_own_tree(plan, &taken, spec, spec->setting->own))
        return false;
    if (taken)
        return true;
    if (second == 0)
        return choose_subtree(plan, split_points, spec, (span){0, n}, thrift);
    split_points[0] = second;
    return choose_subtree(plan, split_points + 1, spec, (span){0, second}, thrift) &&
           choose_subtree(plan, split_points + second, spec, (span){second, n}, thrift);
}

static walk_plan *plan_with(const walk_spec *spec, float thrift) {
    walk_plan *plan = plan_without_tasks(spec);
    if (plan && choose_strategy(plan, spec, thrift) && walk_graph_build(plan, spec))
        return plan;
    walk_plan_destroy(plan);
    return NULL;
}

/* The parallel search is a heuristic, so the simulator chooses among its trees at several prices of
 * work, and the tree with the least. Each has a shortcut if there are workers for its four chains,
 * and the first is also tried without. */
static walk_plan *fastest_plan(const walk_spec *spec) {
    static const float thrifts[] = {1, 0.25F, 0, 1};
    const bool shortcut = spec->secret_bits > 0 && spec->setting->workers >= 4;
    walk_plan *best = NULL;
    double least = 0;
    for (size_t i = 0; i < 3U + shortcut; i++) {
        walk_spec variant = *spec;
        variant.shortcut = shortcut && i < 3;
        variant.strategy = thrifts[i] > 0 ? STRATEGY_PARALLEL : STRATEGY_OPTIMAL;
        walk_plan *plan = plan_with(&variant, thrifts[i]);
        const double time = plan ? simulate(&plan->order, spec->setting->workers,
                                            sharing_costs(&spec->setting->model.routines), NULL)
                                 : -1;
        const bool better = !best || time < least;
        walk_plan_destroy(better ? best : plan);
        best = better ? plan : best;
        least = better ? time : least;
        if (time < 0) {
            walk_plan_destroy(best);
            return NULL;
        }
    }
    return best;
}

walk_plan *walk_plan_create(const walk_spec *spec) {
    const bool parallel = spec->strategy == STRATEGY_PARALLEL && spec->setting->workers > 1;
    if (parallel && spec->often_used)
        return fastest_plan(spec);
    return plan_with(spec, spec->setting->workers >= 8 ? 0.5F : 1);
}

void walk_plan_destroy(walk_plan *plan) {
    if (!plan)
        return;
    schedule_free(&plan->order);
    free(plan->tasks);
    free(plan->slot_list);
    free(plan);
}
