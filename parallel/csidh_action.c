/* The one action. Styles, SIMBA, public exponents and given points only change what a round is
 * told: which batches step, and what each step chooses. */
#include "csidh.h"
#include "curve.h"
#include "elligator.h"
#include "walk_run.h"

/* A round finds no kernel with probability at most 1/3. */
enum { MAX_FRUITLESS_ROUNDS = 128 };

typedef struct action {
    csidh *group;
    const csidh_request *request;
    limb *result;
    engine_status status;
    round_kind kind;
    csidh_planner *planner;
    rounds state;
    bool full_order; /* this round's points are given, so no step fails */
    bool fruitful;   /* it found a kernel */
    struct {
        int32_t exponents[MAX_DEGREES]; /* what is still to be applied */
        uniform_chain places[MAX_DEGREES];
        uint64_t coins[MAX_DEGREES]; /* by step */
        limb E[2 * MAX_ELEMENT_WORDS], T[2 * MAX_ELEMENT_WORDS], u[MAX_LIMBS];
    } secret;
} action;

round_kind csidh_begin_rounds(rounds *state, const csidh *group, const csidh_request *request) {
    const csidh_keyspace plain = {.style = STYLE_OAYT, .params = group->order.params};
    const csidh_keyspace *keyspace = request->keyspace ? request->keyspace : &plain;
    round_kind kind = round_kind_of(group->e, keyspace);
    kind.public_exponents = request->public_exponents;
    *state = (rounds){.split = kind.split};
    if (kind.public_exponents)
        state->signs = request->exponents;
    for (key_batch b = first_batch(keyspace); b.size > 0; b = next_batch(keyspace, b)) {
        const int32_t e = kind.public_exponents ? request->exponents[b.first] : 0;
        const uint32_t bound = kind.public_exponents ? (uint32_t)(e < 0 ? -e : e)
                               : request->keyspace   ? keyspace->bounds[b.first]
                                                     : request->bound;
        state->batches[state->count++] =
            (batch_state){bound, bound, .least = plain.params->factors[b.first]};
    }
    /* The multiplicative strategy and SIMBA are the papers' baselines, and keep their rounds. */
    const engine_options *options = &group->e->options;
    if (options->strategy != STRATEGY_MULTIPLICATIVE && !options->use_simba &&
        !kind.public_exponents)
        rounds_spread(state);
    return kind;
}

static bool carries_root(const action *a) {
    return a->group->e->options.codomain == CODOMAIN_TWO_TORSION;
}

static random_status draw_for_round(action *a, const walk_plan *plan) {
    const random_source *source = &a->request->random;
    const field *F = a->group->e->F;
    if (a->full_order) {
        memcpy(a->secret.u, a->request->u, sizeof a->secret.u);
        return RANDOM_OK;
    }
    const random_status status = random_elligator_input(source, F, a->secret.u);
    if (status != RANDOM_OK || a->kind.style != STYLE_CTIDH)
        return status;
    return random_bytes(source, (uint8_t *)a->secret.coins,
                        plan->step_count * sizeof *a->secret.coins);
}

/* On points of full order no degree fails, so a coin would only reveal its own bias. */
static step_choice choose(action *a, const walk_plan *plan, uint32_t step) {
    const key_batch b = csidh_batch_of(a->planner, plan->steps[step]);
    if (b.size == 1)
        return choose_step(a->secret.exponents[b.first], a->kind.style);
    uniform_chain *places = a->secret.places + b.first;
    step_choice choice = choose_step(
        choose_member(places, csidh_members_of(a->planner, b), b.size, a->secret.exponents),
        a->kind.style);
    if (!a->full_order)
        choice.withheld =
            toss_coin(a->secret.coins[step], places->value, plan->factors[step]->least);
    return choice;
}

/* Each round draws its points on its own curve. A lone point is the first. */
static void start_round(action *a, walk *w) {
    const field *F = w->F;
    const arena scratch = walk_scratch(w, 0);
    w->hidden = a->secret.places;
    for (uint32_t step = 0; step < w->plan->step_count; step++)
        w->choices[step] = choose(a, w->plan, step);

    curve *E = walk_curve(w, 0);
    fe_copy(F, E, a->secret.E, 2);
    if (carries_root(a))
        fe_copy(F, walk_point(w, FIRST_PASSENGER_SLOT), a->secret.T, 2);
    const uint32_t twist = a->kind.public_exponents && w->choices[0].on_twist;
    elligator(F, walk_point(w, ROOT_SLOT + twist), walk_point(w, ROOT_SLOT + 1 - twist), E,
              a->secret.u, scratch);
    const group_order *order = &a->group->order;
    w->e->serial_cost += csidh_round_start_cost(a->planner);
    for (uint32_t side = 0; side < round_points(a->kind); side++)
        order_clear_from(order, walk_point(w, ROOT_SLOT + side), E, order->params->factor_count,
                         scratch);
}

static void end_round(action *a, const walk *w) {
    fe_copy(w->F, a->secret.E, walk_curve(w, w->plan->step_count), 2);
    if (carries_root(a))
        fe_copy(w->F, a->secret.T, walk_point(w, FIRST_PASSENGER_SLOT), 2);
    a->fruitful = false;
    for (uint32_t step = 0; step < w->plan->step_count; step++) {
        if (!w->found[step])
            continue;
        const key_batch b = csidh_batch_of(a->planner, w->plan->steps[step]);
        const int32_t progress = step_progress(w->choices[step]);
        if (b.size == 1)
            a->secret.exponents[b.first] -= progress;
        else
            advance_member(a->secret.exponents, a->secret.places + b.first,
                           csidh_members_of(a->planner, b), b.size, progress);
        a->state.batches[b.index].left--;
        a->fruitful = true;
    }
    if (a->request->observe)
        a->request->observe(a->request->observer, w->plan, w->found);
}

static engine_status run_round(action *a, const bool *stepping) {
    const walk_plan *plan = csidh_plan_round(a->planner, stepping);
    walk w;
    if (!plan || !walk_prepare(&w, a->group->e, plan))
        return ENGINE_NO_MEMORY;
    const random_status drawn = draw_for_round(a, plan);
    if (drawn != RANDOM_OK)
        return status_of_random(drawn);
    start_round(a, &w);
    if (!walk_run(&w))
        return ENGINE_NO_MEMORY;
    end_round(a, &w);
    return ENGINE_OK;
}

static engine_status run_rounds(action *a) {
    bool stepping[MAX_DEGREES];
    /* Given points serve one round, so that steps in every batch. */
    a->full_order = a->request->u != NULL;
    for (int fruitless = 0; rounds_next(&a->state, stepping, a->full_order);) {
        const engine_status status = run_round(a, stepping);
        if (status != ENGINE_OK)
            return status;
        fruitless = a->fruitful ? 0 : fruitless + 1;
        if (fruitless == MAX_FRUITLESS_ROUNDS)
            return ENGINE_RANDOM_STUCK;
        a->full_order = false;
    }
    return ENGINE_OK;
}

static engine_status load_curve(action *a) {
    const field *F = a->group->e->F;
    arena scratch;
    curve_load(F, a->secret.E, a->request->A);
    if (!carries_root(a))
        return ENGINE_OK;
    if (a->request->root)
        point_load(F, a->secret.T, a->request->root);
    else if (engine_scratch(a->group->e, &scratch, curve_scratch_words(F)))
        two_torsion_find(F, a->secret.T, a->secret.E, scratch);
    else
        return ENGINE_NO_MEMORY;
    return ENGINE_OK;
}

static engine_status store_curve(action *a) {
    const field *F = a->group->e->F;
    arena scratch;
    if (!engine_scratch(a->group->e, &scratch, curve_scratch_words(F)))
        return ENGINE_NO_MEMORY;
    a->group->e->serial_cost += a->group->e->costs.gcd;
    curve_store(F, a->result, a->secret.E, scratch);
    if (carries_root(a) && a->request->final_root)
        two_torsion_store(F, a->request->final_root, a->secret.T, scratch);
    return ENGINE_OK;
}

static void direct_action(void *operation) {
    action *a = operation;
    a->status = load_curve(a);
    if (a->status == ENGINE_OK)
        a->status = run_rounds(a);
    if (a->status == ENGINE_OK)
        a->status = store_curve(a);
}

engine_status csidh_act(csidh *group, limb *result, const csidh_request *request) {
    action a = {group, request, .result = result};
    a.kind = csidh_begin_rounds(&a.state, group, request);
    a.planner = csidh_planner_for(group, a.kind);
    if (!a.planner)
        return ENGINE_NO_MEMORY;
    memcpy(a.secret.exponents, request->exponents,
           group->order.params->degrees * sizeof *request->exponents);
    engine_run(group->e, direct_action, &a);
    ct_wipe(&a.secret, sizeof a.secret);
    return a.status;
}
