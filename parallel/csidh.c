#include "csidh.h"

#include <stdlib.h>

#include "curve.h"
#include "elligator.h"
#include "walk_run.h"

enum {
    STYLES = STYLE_DUMMY_FREE + 1,
    /* A round finds no kernel with probability at most 1/3. */
    MAX_FRUITLESS_ROUNDS = 128,
};

struct csidh {
    engine *e;
    const parameter_set *params;
    multiplier *factors;
    const multiplier **factor_list;
    csidh_planner *planners[STYLES];
};

csidh *csidh_create(engine *e, const parameter_set *params) {
    csidh *group = malloc(sizeof *group);
    if (!group)
        return NULL;
    *group = (csidh){
        .e = e,
        .params = params,
        .factors = calloc(params->factor_count, sizeof *group->factors),
        .factor_list = calloc(params->factor_count, sizeof(void *)),
    };
    if (!group->factors || !group->factor_list) {
        csidh_destroy(group);
        return NULL;
    }
    for (size_t i = 0; i < params->factor_count; i++) {
        multiplier_init(&group->factors[i], params->factors[i]);
        group->factor_list[i] = &group->factors[i];
    }
    return group;
}

void csidh_destroy(csidh *group) {
    if (!group)
        return;
    for (int style = 0; style < STYLES; style++)
        csidh_planner_destroy(group->planners[style]);
    free(group->factors);
    free(group->factor_list);
    free(group);
}

engine_status csidh_validate_var(csidh *group, curve_verdict *verdict, const limb *A) {
    const field *F = group->e->F;
    arena scratch;
    if (!engine_scratch(group->e, &scratch, validate_scratch_words(F)))
        return ENGINE_NO_MEMORY;
    *verdict = validate_curve_var(F, group->params, group->factor_list, A, scratch);
    return ENGINE_OK;
}

engine_status status_of_random(random_status status) {
    return status == RANDOM_OK       ? ENGINE_OK
           : status == RANDOM_FAILED ? ENGINE_RANDOM_FAILED
                                     : ENGINE_RANDOM_STUCK;
}

typedef struct action {
    csidh *group;
    csidh_planner *planner;
    const csidh_request *request;
    limb *result;
    engine_status status;
    uint32_t left[MAX_DEGREES]; /* steps still to take; public */
    size_t total_left;
    struct {
        int32_t exponents[MAX_DEGREES]; /* what is still to be applied */
        limb E[2 * MAX_ELEMENT_WORDS], u[MAX_LIMBS];
    } secret;
} action;

/* A step goes towards 0. At 0 it is a dummy; or in the dummy-free style it goes away from 0, and
 * the next one comes back. */
static step_choice choose_step(int32_t exponent, csidh_style style) {
    return (step_choice){
        .on_twist = ct_is_negative(exponent),
        .real = style == STYLE_DUMMY_FREE ? CT_TRUE : ~ct_is_zero((uint64_t)exponent),
    };
}

/* Each round draws its points on its own curve. */
static void start_round(action *a, const walk *w) {
    const parameter_set *params = a->group->params;
    const csidh_style style = a->request->keyspace->style;
    const arena scratch = walk_scratch(w, 0);
    curve *E = walk_curve(w, 0);
    fe_copy(w->F, E, a->secret.E, 2);
    elligator(w->F, walk_point(w, ROOT_SLOT), walk_point(w, ROOT_SLOT + 1), E, a->secret.u,
              scratch);
    for (uint32_t side = 0; side < (style == STYLE_MCR ? 1U : 2U); side++)
        xdbl_times(w->F, walk_point(w, ROOT_SLOT + side), E, params->two_power, scratch);
    for (size_t i = 0, step = 0; i < params->degrees; i++)
        if (a->left[i] > 0)
            w->choices[step++] = choose_step(a->secret.exponents[i], style);
}

static void end_round(action *a, const walk *w) {
    fe_copy(w->F, a->secret.E, walk_curve(w, w->plan->step_count), 2);
    for (size_t i = 0, step = 0; i < a->group->params->degrees; i++) {
        if (a->left[i] == 0)
            continue;
        if (w->found[step]) {
            const step_choice *choice = &w->choices[step];
            a->secret.exponents[i] -= (int32_t)((choice->on_twist | 1) & choice->real);
            a->left[i]--;
            a->total_left--;
        }
        step++;
    }
    if (a->request->observe)
        a->request->observe(a->request->observer, w->plan, w->found);
}

static engine_status run_round(action *a, team *workers) {
    engine *e = a->group->e;
    random_status drawn = random_elligator_input(&a->request->random, e->F, a->secret.u);
    if (drawn != RANDOM_OK)
        return status_of_random(drawn);
    const walk_plan *plan = csidh_plan_round(a->planner, a->left);
    walk w;
    if (!plan || !walk_prepare(&w, e, plan))
        return ENGINE_NO_MEMORY;
    start_round(a, &w);
    if (!walk_run(&w, workers))
        return ENGINE_NO_MEMORY;
    end_round(a, &w);
    return ENGINE_OK;
}

static engine_status run_rounds(action *a, team *workers) {
    engine *e = a->group->e;
    curve_load(e->F, a->secret.E, a->request->A);
    for (int fruitless = 0; a->total_left > 0;) {
        size_t before = a->total_left;
        engine_status status = run_round(a, workers);
        if (status != ENGINE_OK)
            return status;
        fruitless = a->total_left < before ? 0 : fruitless + 1;
        if (fruitless == MAX_FRUITLESS_ROUNDS)
            return ENGINE_RANDOM_STUCK;
    }
    arena scratch;
    if (!engine_scratch(e, &scratch, curve_scratch_words(e->F)))
        return ENGINE_NO_MEMORY;
    curve_store(e->F, a->result, a->secret.E, scratch);
    return ENGINE_OK;
}

static void direct_action(team *workers, void *operation) {
    action *a = operation;
    a->status = run_rounds(a, workers);
}

/* NULL if memory runs out. */
static csidh_planner *planner_for(csidh *group, csidh_style style) {
    if (!group->planners[style])
        group->planners[style] =
            csidh_planner_create(group->e, group->params, group->factors, style);
    return group->planners[style];
}

engine_status csidh_lane_use(csidh *group, lane_use use[PHASES], const csidh_keyspace *keyspace) {
    csidh_planner *planner = planner_for(group, keyspace->style);
    for (uint32_t round = 0;; round++) {
        uint32_t left[MAX_DEGREES], steps = 0;
        for (size_t i = 0; i < group->params->degrees; i++)
            steps += left[i] = keyspace->bounds[i] > round;
        if (steps == 0)
            return ENGINE_OK;
        const walk_plan *plan = planner ? csidh_plan_round(planner, left) : NULL;
        if (!plan || !probe_lanes(use, group->e, plan))
            return ENGINE_NO_MEMORY;
    }
}

engine_status csidh_act(csidh *group, limb *result, const csidh_request *request) {
    const csidh_keyspace *keyspace = request->keyspace;
    action a = {group, planner_for(group, keyspace->style), request, .result = result};
    if (!a.planner)
        return ENGINE_NO_MEMORY;
    for (size_t i = 0; i < group->params->degrees; i++) {
        a.secret.exponents[i] = request->exponents[i];
        a.left[i] = keyspace->bounds[i];
        a.total_left += a.left[i];
    }
    engine_run(group->e, direct_action, &a);
    ct_wipe(&a.secret, sizeof a.secret);
    return a.status;
}
