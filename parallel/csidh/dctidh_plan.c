#include "dctidh_plan.h"

#include <stdlib.h>

#include "group_order.h"
#include "wombat.h"

static bool is_dummy_free(const dctidh_plan *plan) {
    return !styles[plan->keyspace->style].dummies;
}

/* No instance of a SIMD batch is ever done with a degree early, so none has dummies of its own. */
static void choose_setting(dctidh_plan *plan, const engine *e) {
    walk_setting *setting = &plan->setting;
    round_setting(setting, e, (round_kind){.style = plan->keyspace->style});
    if (!is_dummy_free(plan))
        return;
    routine_costs *k = &setting->model.routines;
    setting->clear = CLEAR_OPPOSITE;
    setting->dummy_free = true;
    k->xmul[0] = k->xmul[1] = XMUL_BY_DACS;
}

static bool plan_walk(dctidh_plan *plan, engine *e, const multiplier *factors,
                      const degree_plan **steps, const multiplier **cofactor) {
    const csidh_keyspace *keyspace = plan->keyspace;
    const parameter_set *params = keyspace->params;
    const strategy_kind strategy = e->options.strategy;
    walk_spec spec = {&plan->setting,
                      strategy,
                      .steps = steps,
                      .cofactor = cofactor,
                      .unchained_steps = unchained_steps(params),
                      .any_order =
                          strategy != STRATEGY_MULTIPLICATIVE && strategy != STRATEGY_PER_CURVE,
                      .often_used = true};
    for (degree_batch b = first_batch(keyspace); b.size > 0; b = next_batch(keyspace, b)) {
        const uint32_t bound = keyspace->bounds[b.first];
        wombat_describe(plan->places, plan->chains, factors, params->factors, (uint32_t)b.first,
                        (uint32_t)b.size, bound, is_dummy_free(plan));
        for (size_t i = b.first; i < b.first + bound; i++) {
            degree_plan *slot = &plan->slots[i];
            if (!degree_plan_init(slot, &plan->setting, &plan->places[i]))
                return false;
            slot->ijk.dummy_free = is_dummy_free(plan) && multiplier_is_hidden(slot->chain);
            slot->ijk.for_montgomery = slot->ijk.dummy_free && slot->method == CODOMAIN_MONTGOMERY;
            steps[spec.step_count++] = slot;
        }
        for (size_t i = b.first + bound; i < b.first + b.size; i++)
            cofactor[spec.cofactor_count++] = &plan->places[i];
    }
    for (size_t i = params->degrees; i < params->factor_count; i++)
        cofactor[spec.cofactor_count++] = &factors[i];
    plan->walk = walk_plan_create(&spec);
    if (plan->walk)
        e->serial_cost += e->costs.planning * walk_planning_units(plan->walk);
    return plan->walk != NULL;
}

/* Such a node is known by the task that takes its second leaf from it. A walk of one step has only
 * its root. */
static bool plan_pair_checks(dctidh_plan *plan) {
    const walk_plan *walk = plan->walk;
    const cost_model *model = &plan->setting.model;
    uint32_t count = 0;
    plan->pairs = calloc(walk->step_count, sizeof *plan->pairs);
    if (!plan->pairs)
        return false;
    if (walk->step_count == 1)
        plan->pairs[count++] = (last_pair){ROOT_SLOT, 0, {0, walk->factor_count}};
    for (const walk_task *task = walk->tasks; task < walk->tasks + walk->order.count; task++)
        if (task->kind == TASK_XMUL_CHOSEN && task->chain.chooser == task->step + 1)
            plan->pairs[count++] =
                (last_pair){task->chain.source, task->step, {task->step, task->step + 2}};
    task_graph graph = {0};
    for (const last_pair *pair = plan->pairs; pair < plan->pairs + count; pair++) {
        double cost = model->routines.task;
        for (uint32_t i = pair->factors.from; i < pair->factors.to; i++)
            cost += cost_xmul(model, walk->factors[i], 1);
        graph_add(&graph, (float)cost);
    }
    return schedule_init(&plan->pair_checks, &graph);
}

dctidh_plan *dctidh_plan_create(engine *e, const csidh_keyspace *keyspace,
                                const multiplier *factors) {
    const size_t n = keyspace->params->degrees;
    dctidh_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->keyspace = keyspace, plan->degrees = n;
    plan->places = calloc(n, sizeof *plan->places);
    plan->chains = calloc(n, sizeof *plan->chains);
    plan->slots = calloc(n, sizeof *plan->slots);
    plan->secrets = calloc(n * e->F->instances, sizeof *plan->secrets);
    const degree_plan **steps = calloc(n, sizeof(void *));
    const multiplier **cofactor = calloc(keyspace->params->factor_count, sizeof(void *));
    choose_setting(plan, e);
    const bool made = plan->places && plan->chains && plan->slots && plan->secrets && steps &&
                      cofactor && plan_walk(plan, e, factors, steps, cofactor) &&
                      (!is_dummy_free(plan) || plan_pair_checks(plan));
    free(steps);
    free(cofactor);
    if (made)
        return plan;
    dctidh_plan_destroy(plan);
    return NULL;
}

void dctidh_plan_destroy(dctidh_plan *plan) {
    if (!plan)
        return;
    walk_plan_destroy(plan->walk);
    for (size_t i = 0; plan->slots && i < plan->degrees; i++)
        degree_plan_free(&plan->slots[i]);
    schedule_free(&plan->pair_checks);
    free(plan->places);
    free(plan->chains);
    free(plan->slots);
    free(plan->pairs);
    free(plan->secrets);
    free(plan);
}

double dctidh_start_cost(const dctidh_plan *plan) {
    const cost_model *model = &plan->setting.model;
    return model->routines.gcd + cost_ladder_half(model, 2);
}
