#include "batch_contexts.h"

#include <stdlib.h>

isomt_status isomt_batch_create(isomt_batch **batch, isomt_context *context) {
    if (batch)
        *batch = NULL;
    if (!batch || !context)
        return ISOMT_ERROR_ARGUMENT;
    *batch = malloc(sizeof **batch);
    if (!*batch)
        return ISOMT_ERROR_MEMORY;
    **batch = (isomt_batch){context, NULL};
    return ISOMT_OK;
}

void isomt_batch_destroy(isomt_batch *batch) {
    for (set_context *set; batch && (set = batch->others); free(set)) {
        batch->others = set->next;
        isomt_context_destroy(set->context);
    }
    free(batch);
}

isomt_status isomt_batch_threads(isomt_context *context, unsigned *threads) {
    const isomt_status status = context && threads
                                    ? placement_cores(&context->place, threads, context->dry_run)
                                    : ISOMT_ERROR_ARGUMENT;
    return zero_on_failure(status, threads, sizeof *threads);
}

/* A setter drops the context's plans, so each is called only for a change. One that refuses changes
 * nothing, and no result depends on an option. */
static void follow_model(isomt_context *context, const isomt_context *model) {
    if (context->arithmetic != model->arithmetic)
        isomt_context_emulate_backend(context, model->arithmetic
                                                   ? (isomt_backend)model->arithmetic->number
                                                   : ISOMT_BACKEND_AUTO);
    if (context->formula != model->formula)
        isomt_context_set_formula(context, model->formula);
    if (context->strategy != model->strategy)
        isomt_context_set_strategy(context, model->strategy);
    if (context->codomain != model->codomain)
        isomt_context_set_codomain(context, model->codomain);
    if (context->split.parts != model->split.parts ||
        context->split.merge_after != model->split.merge_after)
        isomt_context_set_simba(context, model->split.parts, model->split.merge_after);
    if (context->dry_run != model->dry_run)
        isomt_context_set_dry_run(context, model->dry_run);
    context->threads = isomt_context_threads(model);
    context->team = (team_size){context->threads, context->threads, false};
    context->host = model->host;
    context->random = model->random;
    context->place.policy = model->place.policy;
    context->place.listed = model->place.listed;
    memcpy(context->place.list, model->place.list, model->place.listed * sizeof *model->place.list);
}

static isomt_context *other_context(isomt_batch *batch, const isomt_params *params) {
    set_context *set = batch->others;
    while (set && set->context->params != params)
        set = set->next;
    if (!set) {
        set = malloc(sizeof *set);
        if (!set || isomt_context_create(&set->context, params) != ISOMT_OK) {
            free(set);
            return NULL;
        }
        set->next = batch->others;
        batch->others = set;
    }
    follow_model(set->context, batch->model);
    return set->context;
}

isomt_context *batch_context_for(isomt_batch *batch, const isomt_params *params) {
    isomt_context *context =
        params == batch->model->params ? batch->model : other_context(batch, params);
    return context && context_prepare(context) == ISOMT_OK ? context : NULL;
}

isomt_status isomt_batch_context(isomt_batch *batch, isomt_context **context,
                                 const isomt_params *params) {
    if (!batch || !context || !params)
        return zero_on_failure(ISOMT_ERROR_ARGUMENT, context, sizeof(void *));
    *context = params == batch->model->params ? batch->model : other_context(batch, params);
    return *context ? ISOMT_OK : ISOMT_ERROR_MEMORY;
}

bool view_for_worker(isomt_context *view, const isomt_context *prepared, unsigned worker) {
    const isomt_params *params = prepared->params;
    *view = (isomt_context){params, .threads = 1, .team = TEAM_OF_ONE, .host = prepared->host,
                            .e = engine_solo(prepared->e, worker, false)};
    if (params->sides)
        view->walks = bsidh_on_solo(view->e, params);
    else
        view->group = csidh_on_solo(view->e, params);
    return view->walks || view->group;
}
