/* A context's costs: reading, setting and measuring them. */
#include "context.h"
#include "tuning.h"

const char *isomt_cost_name(size_t index) {
    return cost_name(index);
}

static routine_costs costs_in_use(const isomt_context *context) {
    const backend *b = context_backend(context);
    return context->tuned == b ? context->costs : backend_costs(b, context->params);
}

static isomt_status adopt(isomt_context *context, routine_costs costs) {
    context->costs = costs;
    context->tuned = context_backend(context);
    return context_drop_engine(context);
}

/* NULL if there is no such cost. */
static double *cost_named(routine_costs *costs, const char *name) {
    for (size_t i = 0; name && cost_name(i); i++)
        if (strcmp(cost_name(i), name) == 0)
            return cost_at(costs, i);
    return NULL;
}

isomt_status isomt_context_cost(const isomt_context *context, double *ns, const char *name) {
    routine_costs costs = context ? costs_in_use(context) : (routine_costs){0};
    const double *cost = cost_named(&costs, name);
    if (!context || !ns || !cost)
        return zero_on_failure(ISOMT_ERROR_ARGUMENT, ns, sizeof *ns);
    *ns = *cost;
    return ISOMT_OK;
}

isomt_status isomt_context_set_cost(isomt_context *context, const char *name, double ns) {
    routine_costs c = context ? costs_in_use(context) : (routine_costs){0};
    double *cost = cost_named(&c, name);
    if (!context || !cost || !(ns >= 0 && ns <= ISOMT_MAX_COST))
        return ISOMT_ERROR_ARGUMENT;
    if (cost == &c.mul)
        c = costs_scaling_1x8(c, ns / c.mul);
    *cost = ns;
    return c.mul > 0 && c.sqr > 0 && c.add > 0 && c.term > 0 && c.task > 0 ? adopt(context, c)
                                                                           : ISOMT_ERROR_ARGUMENT;
}

static isomt_status measure(isomt_context *context, bool how(engine *e, routine_costs *costs)) {
    CALL_SCOPE(context);
    const isomt_status status = !context || context->counting || context->dry_run
                                    ? ISOMT_ERROR_ARGUMENT
                                : context->emulated ? ISOMT_ERROR_BACKEND_CPU
                                                    : context_prepare_team(context);
    if (status != ISOMT_OK)
        return status;
    routine_costs costs = costs_in_use(context);
    return how(context->e, &costs)
               ? adopt(context, costs)
               : status_of_engine(unless_cancelled(context->e, ENGINE_NO_MEMORY));
}

isomt_status isomt_context_measure_kernels(isomt_context *context) {
    return measure(context, measure_routines);
}

isomt_status isomt_context_measure_team(isomt_context *context) {
    return measure(context, measure_team);
}
