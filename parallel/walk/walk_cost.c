#include "walk_plan.h"

static double chain_cost(const cost_model *model, const walk_plan *plan, const walk_task *task) {
    const uint32_t points = task->kind == TASK_XMUL_OPPOSITE ? 1 : task->chain.points;
    const routine_costs *k = &model->routines;
    const bool has_table =
        points == 1 && task->chain.method == XMUL_BY_LADDER && span_size(task->range) > 0;
    double cost = has_table ? k->ladder_table * k->xdbladd[0] : 0;
    for (uint32_t i = task->range.from; i < task->range.to; i++)
        cost += cost_xmul(model, plan->factors[i], points);
    return cost;
}

static double isogeny_cost(cost_model *model, const walk_plan *plan, const walk_task *task) {
    const degree_plan *degree = plan->steps[task->step];
    index_system ijk = degree->ijk;
    ijk.lanes = model->routines.lanes;
    if (task->kind == TASK_KPS)
        return cost_kps(model, &ijk, &degree->chunks[task->part.index]);

    if (is_E_J(task))
        return (task->kind == TASK_POINT_E_J ? cost_point_E_J : cost_codomain_E_J)(model, &ijk) *
               degree->ijk.lanes / ijk.lanes;

    const bool codomain = task->kind == TASK_XISOG || task->kind == TASK_CODOMAIN_RESULTANT;
    const bool joins = task->kind == TASK_XISOG || task->kind == TASK_XEVAL;
    const uint32_t items = span_size(task->range), chunks = walk_task_chunks(task);
    if (degree_is_even(&ijk))
        return cost_even(model, ijk.degree, codomain ? 0 : items);
    if (codomain && degree->method == CODOMAIN_MONTGOMERY)
        return cost_xisog_montgomery(model, &ijk);
    double cost = !joins     ? 0
                  : codomain ? cost_xisog(model, &ijk, chunks, degree->powers_apart)
                             : cost_xeval(model, items, chunks);
    if (joins && task->part.count > 0)
        return cost;
    const index_ranges chunk = resultant_chunk_ranges(&degree->ijk, task->part.index, chunks);
    return cost +
           (codomain ? cost_resultant_codomain : cost_resultant_points)(model, &ijk, items, &chunk);
}

double walk_task_cost(cost_model *model, const walk_plan *plan, const walk_task *task) {
    switch (task->kind) {
    case TASK_XMUL:
    case TASK_XMUL_CHOSEN:
    case TASK_XMUL_OPPOSITE:
        return chain_cost(model, plan, task);
    case TASK_DOUBLINGS:
    case TASK_ADDITIONS:
        return cost_ladder_half(model, span_size(task->range));
    case TASK_THREE_POINT_LADDER:
        return cost_three_point_ladder(model, span_size(task->range));
    case TASK_CLEAR:
        return cost_doublings(model, span_size(task->range));
    case TASK_LEGENDRE:
        return model->routines.gcd;
    case TASK_POWERS:
        return cost_xisog_powers(model, &plan->steps[task->step]->ijk);
    case TASK_RECOVER:
        return cost_recovery(model, plan->steps[task->step]);
    default:
        return isogeny_cost(model, plan, task);
    }
}
