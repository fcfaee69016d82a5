#include "context.h"

#include <stdlib.h>

_Static_assert((int)ISOMT_MAX_THREADS == (int)MAX_WORKERS, "one limit");
_Static_assert((int)ISOMT_CODOMAIN_TWO_TORSION == (int)CODOMAIN_TWO_TORSION, "one order");

isomt_status status_of_engine(engine_status status) {
    static const isomt_status statuses[] = {
        [ENGINE_OK] = ISOMT_OK,
        [ENGINE_NO_MEMORY] = ISOMT_ERROR_MEMORY,
        [ENGINE_RANDOM_FAILED] = ISOMT_ERROR_RANDOM_FAILED,
        [ENGINE_RANDOM_STUCK] = ISOMT_ERROR_RANDOM_STUCK,
        [ENGINE_CANCELLED] = ISOMT_ERROR_CANCELLED,
    };
    return statuses[status];
}

isomt_status status_of_draw(random_status status) {
    return status_of_engine((engine_status)status);
}

isomt_status isomt_context_create(isomt_context **context, const isomt_params *params) {
    if (context)
        *context = NULL;
    if (!context || !params)
        return ISOMT_ERROR_ARGUMENT;
    *context = malloc(sizeof **context);
    if (!*context)
        return ISOMT_ERROR_MEMORY;
    **context = (isomt_context){
        .params = params,
        .threads = 1,
        .team = TEAM_OF_ONE,
        .host = &(*context)->own_host,
        .random = {entropy_from_system, NULL},
    };
    return ISOMT_OK;
}

isomt_status context_drop_engine(isomt_context *context) {
    csidh_destroy(context->group);
    bsidh_destroy(context->walks);
    engine_destroy(context->e);
    context->group = NULL;
    context->walks = NULL;
    context->e = NULL;
    return ISOMT_OK;
}

void isomt_context_destroy(isomt_context *context) {
    if (!context)
        return;
    context_drop_engine(context);
    host_release(&context->own_host);
    topology_close(context->place.machine);
    free(context->tree);
    free(context->lattice);
    isomt_wipe(&context->seeded, sizeof context->seeded);
    free(context);
}

isomt_status isomt_context_emulate_backend(isomt_context *context, isomt_backend number) {
    if (!context || !isomt_backend_name(number))
        return ISOMT_ERROR_ARGUMENT;
    context->arithmetic = backend_numbered(number);
    if (context->tuned && context->tuned != context_backend(context))
        context->tuned = NULL;
    context->emulated = !isomt_backend_available(number);
    return context_drop_engine(context);
}

isomt_status isomt_context_set_backend(isomt_context *context, isomt_backend number) {
    if (context && isomt_backend_name(number) && !isomt_backend_available(number))
        return ISOMT_ERROR_BACKEND_CPU;
    return isomt_context_emulate_backend(context, number);
}

isomt_status isomt_context_set_formula(isomt_context *context, isomt_formula formula) {
    if (!context || (unsigned)formula > ISOMT_FORMULA_SVELU)
        return ISOMT_ERROR_ARGUMENT;
    context->formula = formula;
    return context_drop_engine(context);
}

isomt_status isomt_context_set_strategy(isomt_context *context, isomt_strategy strategy) {
    if (!context || (unsigned)strategy > ISOMT_STRATEGY_PER_CURVE)
        return ISOMT_ERROR_ARGUMENT;
    context->strategy = strategy;
    return context_drop_engine(context);
}

isomt_status isomt_context_set_codomain(isomt_context *context, isomt_codomain codomain) {
    if (!context || (unsigned)codomain > ISOMT_CODOMAIN_TWO_TORSION)
        return ISOMT_ERROR_ARGUMENT;
    if (codomain == ISOMT_CODOMAIN_TWO_TORSION && !context->params->on_surface)
        return ISOMT_ERROR_NOT_ON_SURFACE;
    context->codomain = codomain;
    return context_drop_engine(context);
}

isomt_status isomt_context_set_simba(isomt_context *context, uint32_t batches,
                                     uint32_t merge_after) {
    if (!context)
        return ISOMT_ERROR_ARGUMENT;
    context->split = (simba){batches, merge_after};
    return context_drop_engine(context);
}

isomt_status isomt_context_set_counting(isomt_context *context, int on) {
    if (!context)
        return ISOMT_ERROR_ARGUMENT;
    context->counting = on != 0;
    context->tally = (field_tally){0};
    return context_drop_engine(context);
}

static int entropy_from_host(void *state, uint8_t *buffer, size_t size) {
    const isomt_context *context = state;
    const uint32_t saved = callback_begin(context->host);
    const int result = context->host_random.fill(context->host_random.state, buffer, size);
    callback_end(saved);
    return result;
}

isomt_status isomt_context_set_random(isomt_context *context, isomt_random_function *fill,
                                      void *state) {
    if (!context)
        return ISOMT_ERROR_ARGUMENT;
    context->host_random = (random_source){fill, state};
    context->random = (random_source){fill ? entropy_from_host : entropy_from_system, context};
    return ISOMT_OK;
}

isomt_status isomt_context_set_seed(isomt_context *context, const uint8_t *seed, size_t size) {
    DIT_SCOPE;
    if (!context || !seed)
        return ISOMT_ERROR_ARGUMENT;
    seeded_stream stream;
    isomt_status status = seeded_stream_init(&stream, seed, size);
    if (status != ISOMT_OK)
        return status;
    context->seeded = stream;
    isomt_wipe(&stream, sizeof stream);
    return isomt_context_set_random(context, entropy_from_seed, &context->seeded);
}

const backend *context_backend(const isomt_context *context) {
    return context->arithmetic
               ? context->arithmetic
               : backend_for(context->params, ONE_OPERATION, isomt_context_threads(context));
}

static const backend *backend_in_use(const isomt_context *context) {
    const backend *b = context_backend(context);
    return context->counting && backend_costs(b, context->params).lanes > 1
               ? backend_for(context->params, COUNTING, 1)
               : b;
}

/* For operations that each have one worker, singly or in SIMD batches. */
static const backend *solo_backend(const isomt_context *context, workload_kind kind) {
    return context->arithmetic || context->counting ? backend_in_use(context)
                                                    : backend_for(context->params, kind, 1);
}

isomt_backend isomt_context_batch_backend(const isomt_context *context) {
    return (isomt_backend)solo_backend(context, MANY_OPERATIONS)->number;
}

unsigned context_batch_lanes(const isomt_context *context) {
    return backend_costs(solo_backend(context, MANY_OPERATIONS), context->params).lanes;
}

isomt_backend isomt_context_backend(const isomt_context *context) {
    return (isomt_backend)backend_in_use(context)->number;
}

unsigned isomt_context_lanes(const isomt_context *context) {
    return backend_costs(backend_in_use(context), context->params).lanes;
}

isomt_formula isomt_context_formula(const isomt_context *context) {
    return context->codomain == ISOMT_CODOMAIN_MONTGOMERY ? ISOMT_FORMULA_TVELU : context->formula;
}

/* The strategy without its SIMBA. */
static isomt_strategy tree_of(const isomt_context *context) {
    switch (context->strategy) {
    case ISOMT_STRATEGY_AUTO:
        return isomt_context_threads(context) > 1 ? ISOMT_STRATEGY_PARALLEL
                                                  : ISOMT_STRATEGY_OPTIMAL;
    case ISOMT_STRATEGY_SIMBA:
        return ISOMT_STRATEGY_MULTIPLICATIVE;
    case ISOMT_STRATEGY_SIMBA_OPTIMAL:
        return ISOMT_STRATEGY_OPTIMAL;
    default:
        return context->strategy;
    }
}

static bool uses_simba(const isomt_context *context) {
    return !context->params->sides && (context->strategy == ISOMT_STRATEGY_SIMBA ||
                                       context->strategy == ISOMT_STRATEGY_SIMBA_OPTIMAL);
}

isomt_strategy isomt_context_strategy(const isomt_context *context) {
    return uses_simba(context) ? context->strategy : tree_of(context);
}

static engine_options context_options(const isomt_context *context) {
    static const isogeny_formula formulas[] = {
        [ISOMT_FORMULA_HVELU] = FORMULA_HYBRID,
        [ISOMT_FORMULA_TVELU] = FORMULA_VELU,
        [ISOMT_FORMULA_SVELU] = FORMULA_SQRT_VELU,
    };
    static const strategy_kind strategies[] = {
        [ISOMT_STRATEGY_OPTIMAL] = STRATEGY_OPTIMAL,
        [ISOMT_STRATEGY_PARALLEL] = STRATEGY_PARALLEL,
        [ISOMT_STRATEGY_MULTIPLICATIVE] = STRATEGY_MULTIPLICATIVE,
        [ISOMT_STRATEGY_PER_CURVE] = STRATEGY_PER_CURVE,
    };
    const backend *arithmetic = backend_in_use(context);
    return (engine_options){
        .arithmetic = arithmetic,
        .for_solos = {solo_backend(context, ONE_OPERATION), solo_backend(context, MANY_OPERATIONS)},
        .stand_in = context->emulated ? backend_for(context->params, COUNTING, 1) : NULL,
        .formula = formulas[isomt_context_formula(context)],
        .strategy = strategies[tree_of(context)],
        .workers = isomt_context_threads(context),
        .codomain = (codomain_method)context->codomain,
        .use_simba = uses_simba(context),
        .split = context->split,
        .tuned = context->tuned == arithmetic ? &context->costs : NULL,
        .own = context->tree,
        .dry_run = context->dry_run,
        .threads = host_threads(context->host),
        .cancel = &context->host->cancel,
    };
}

isomt_status context_prepare(isomt_context *context) {
    if (is_cancelled(&context->host->cancel))
        return ISOMT_ERROR_CANCELLED;
    if (context->e && context->e->options.workers != isomt_context_threads(context))
        context_drop_engine(context); /* its plans are for another team than will come */
    if (!context->e) {
        engine_options options = context_options(context);
        options.tally = context->counting ? &context->tally : NULL;
        context->e = engine_create(context->params->p, context->params->bits,
                                   field_degree_of(context->params), options);
    }
    if (context->e)
        context->e->watcher = context->observer ? &context->watcher : NULL;
    if (context->e && !context->group && !context->walks) {
        if (context->params->sides)
            context->walks = bsidh_create(context->e, context->params);
        else
            context->group = csidh_create(context->e, context->params);
    }
    return context->group || context->walks ? ISOMT_OK : ISOMT_ERROR_MEMORY;
}

isomt_status context_prepare_team(isomt_context *context) {
    isomt_context_start_threads(context);
    isomt_status status = context_prepare(context);
    if (status != ISOMT_OK)
        return status;
    status = placement_choose(&context->place, &context->e->cpus,
                              context->dry_run ? 1 : isomt_context_threads(context));
    context->e->machine = context->place.machine;
    return status;
}

isomt_status isomt_context_counts(const isomt_context *context, isomt_counts *counts) {
    if (!context || !counts)
        return zero_on_failure(ISOMT_ERROR_ARGUMENT, counts, sizeof *counts);
    const field_tally *t = &context->tally;
    *counts = (isomt_counts){t->mul, t->sqr, t->add, t->inv, t->legendre};
    return ISOMT_OK;
}
