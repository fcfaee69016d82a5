#include "csidh_planner.h"

#include <stdlib.h>

enum { CACHE_PLANS = 256, CACHE_BYTES = 4 << 20 };

typedef struct cached_plan {
    uint64_t degrees[MAX_DEGREES / 64]; /* a bit for each that takes a step */
    walk_plan *plan;
} cached_plan;

struct csidh_planner {
    walk_setting setting;
    strategy_kind strategy;
    const parameter_set *params;
    const multiplier *factors;
    degree_plan *degrees; /* each is made when first needed */
    const degree_plan **steps;
    const multiplier **cofactor;
    cached_plan cache[CACHE_PLANS]; /* most recently used first */
    size_t cached, cached_bytes;
};

csidh_planner *csidh_planner_create(const engine *e, const parameter_set *params,
                                    const multiplier *factors, csidh_style style) {
    csidh_planner *planner = calloc(1, sizeof *planner);
    if (!planner)
        return NULL;
    engine_walk_setting(e, &planner->setting);
    planner->setting.points = style == STYLE_MCR ? 1 : 2;
    planner->setting.clear = style == STYLE_DUMMY_FREE ? CLEAR_OPPOSITE : CLEAR_ALL;
    planner->strategy = e->options.strategy;
    planner->params = params;
    planner->factors = factors;
    planner->degrees = calloc(params->degrees, sizeof *planner->degrees);
    planner->steps = calloc(params->degrees, sizeof(void *));
    planner->cofactor = calloc(params->factor_count, sizeof(void *));
    if (planner->degrees && planner->steps && planner->cofactor)
        return planner;
    csidh_planner_destroy(planner);
    return NULL;
}

static void evict_oldest(csidh_planner *planner) {
    walk_plan *plan = planner->cache[--planner->cached].plan;
    planner->cached_bytes -= plan->memory_size;
    walk_plan_destroy(plan);
}

void csidh_planner_destroy(csidh_planner *planner) {
    if (!planner)
        return;
    while (planner->cached > 0)
        evict_oldest(planner);
    for (size_t i = 0; planner->degrees && i < planner->params->degrees; i++)
        degree_plan_free(&planner->degrees[i]);
    free(planner->degrees);
    free(planner->steps);
    free(planner->cofactor);
    free(planner);
}

static walk_plan *make_plan(csidh_planner *planner, const uint32_t *left) {
    walk_spec spec = {&planner->setting, planner->strategy, .steps = planner->steps,
                      .cofactor = planner->cofactor};
    for (size_t i = 0; i < planner->params->factor_count; i++) {
        if (i >= planner->params->degrees || left[i] == 0) {
            planner->cofactor[spec.cofactor_count++] = &planner->factors[i];
            continue;
        }
        degree_plan *degree = &planner->degrees[i];
        if (!degree->pieces && !degree_plan_init(degree, &planner->setting, &planner->factors[i])) {
            degree_plan_free(degree);
            return NULL;
        }
        planner->steps[spec.step_count++] = degree;
    }
    return walk_plan_create(&spec);
}

const walk_plan *csidh_plan_round(csidh_planner *planner, const uint32_t *left) {
    cached_plan wanted = {0};
    for (size_t i = 0; i < planner->params->degrees; i++)
        wanted.degrees[i / 64] |= (uint64_t)(left[i] > 0) << (i % 64);
    size_t at = 0;
    while (at < planner->cached &&
           memcmp(planner->cache[at].degrees, wanted.degrees, sizeof wanted.degrees) != 0)
        at++;

    if (at < planner->cached) {
        wanted.plan = planner->cache[at].plan;
    } else {
        wanted.plan = make_plan(planner, left);
        if (!wanted.plan)
            return NULL;
        planner->cached_bytes += wanted.plan->memory_size;
        while (planner->cached == CACHE_PLANS ||
               (planner->cached > 0 && planner->cached_bytes > CACHE_BYTES))
            evict_oldest(planner);
        at = planner->cached++;
    }
    memmove(planner->cache + 1, planner->cache, at * sizeof wanted);
    planner->cache[0] = wanted;
    return wanted.plan;
}
