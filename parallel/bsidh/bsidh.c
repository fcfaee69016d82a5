#include "bsidh.h"

#include <stdlib.h>

#include "basis_check.h"
#include "curve.h"
#include "origin.h"
#include "start_basis.h"
#include "thread_choice.h"
#include "walk_run.h"

enum { BASIS_POINTS = 3, LARGE_DEGREE = 1000 };

/* A side's walk, with or without the other side's basis as auxiliary points. */
typedef struct side_walk {
    walk_setting setting;
    multiplier chains[MAX_SIDE_PRIMES + 1];
    degree_plan degrees[MAX_SIDE_PRIMES + 1];
    size_t degree_count;
    walk_plan *plan;
} side_walk;

/* Plans are made when first needed. */
struct bsidh {
    engine *e;
    const parameter_set *params;
    side_walk *walks[2][2];
    basis_check *checks[2];
};

bsidh *bsidh_create(engine *e, const parameter_set *params) {
    bsidh *protocol = malloc(sizeof *protocol);
    if (protocol)
        *protocol = (bsidh){.e = e, .params = params};
    return protocol;
}

static void destroy_walk(side_walk *s) {
    if (!s)
        return;
    walk_plan_destroy(s->plan);
    for (size_t i = 0; i < s->degree_count; i++)
        degree_plan_free(&s->degrees[i]);
    free(s);
}

void bsidh_destroy(bsidh *protocol) {
    if (!protocol)
        return;
    for (size_t side = 0; side < 2; side++) {
        destroy_walk(protocol->walks[side][false]);
        destroy_walk(protocol->walks[side][true]);
        basis_check_destroy(protocol->checks[side]);
    }
    free(protocol);
}

static void destroy_protocol(void *protocol) {
    bsidh_destroy(protocol);
}

bsidh *bsidh_on_solo(engine *solo, const parameter_set *params) {
    if (solo && !solo->protocol) {
        solo->protocol = bsidh_create(solo, params);
        solo->destroy_protocol = destroy_protocol;
    }
    return solo ? solo->protocol : NULL;
}

/* The factors 2 go in pairs, as steps of degree 4. An odd one goes first, as in SIKE. */
static bool plan_degree(side_walk *s, walk_spec *spec, const degree_plan **steps, uint32_t degree,
                        uint32_t count) {
    if (count == 0)
        return true;
    degree_plan *plan = &s->degrees[s->degree_count];
    multiplier *chain = &s->chains[s->degree_count++];
    multiplier_init(chain, degree);
    for (; count > 0; count--)
        steps[spec->step_count++] = plan;
    return degree_plan_init(plan, &s->setting, chain);
}

static bool plan_walk(side_walk *s, const engine *e, const parameter_set *params, unsigned side) {
    const bsidh_side *torsion = &params->sides[side];
    const size_t bits = limbs_bit_length_var(torsion->order, params->limbs);
    const degree_plan **steps = calloc(bits, sizeof(void *));
    walk_spec spec = {&s->setting, e->options.strategy, steps, .secret_bits = (uint32_t)bits,
                      .often_used = true};
    bool planned = steps != NULL;
    const prime_power last = torsion->factors[torsion->factor_count - 1];
    s->setting.last_degree = last.exponent == 1 && !s->setting.own ? last.prime : 0;
    for (size_t i = 0; planned && i < torsion->factor_count; i++) {
        const prime_power factor = torsion->factors[i];
        planned = factor.prime > 2 ? plan_degree(s, &spec, steps, factor.prime, factor.exponent)
                                   : plan_degree(s, &spec, steps, 2, factor.exponent % 2) &&
                                         plan_degree(s, &spec, steps, 4, factor.exponent / 2);
    }
    s->plan = planned ? walk_plan_create(&spec) : NULL;
    free(steps);
    return s->plan != NULL;
}

/* NULL if memory runs out. */
static const walk_plan *plan_for(bsidh *protocol, unsigned side, bool with_basis) {
    side_walk **known = &protocol->walks[side][with_basis];
    if (!*known) {
        side_walk *s = calloc(1, sizeof *s);
        if (!s)
            return NULL;
        engine_walk_setting(protocol->e, &s->setting);
        s->setting.points = 1;
        s->setting.auxiliary_points = with_basis ? BASIS_POINTS : 0;
        s->setting.auxiliary_fix_curve = with_basis;
        s->setting.last_from = LARGE_DEGREE;
        if (!plan_walk(s, protocol->e, protocol->params, side)) {
            destroy_walk(s);
            return NULL;
        }
        *known = s;
    }
    return (*known)->plan;
}

engine_status bsidh_validate_var(bsidh *protocol, basis_verdict *verdict, unsigned side,
                                 const limb *basis) {
    basis_check **check = &protocol->checks[side];
    if (!*check)
        *check = basis_check_create(protocol->e, &protocol->params->sides[side]);
    return *check ? basis_check_run_var(*check, verdict, basis) : ENGINE_NO_MEMORY;
}

typedef struct operation {
    walk w;
    const bsidh_side *side;
    const limb *kernel_basis, *auxiliary_points;
    limb *images; /* or else: */
    limb *curve_value;
    bool as_j;
} operation;

static engine_status walk_from_basis(void *argument) {
    operation *op = argument;
    walk *w = &op->w;
    const field *F = w->F;
    const arena scratch = walk_scratch(w, 0);
    point *points[2 * BASIS_POINTS]; /* the kernel's basis, and then the auxiliary one */
    const point *const *triple = (const point *const *)points;
    const size_t count = op->auxiliary_points ? 2 * BASIS_POINTS : BASIS_POINTS;
    for (uint32_t i = 0; i < BASIS_POINTS; i++) {
        points[i] = walk_point(w, w->plan->basis_slots[i]);
        points[BASIS_POINTS + i] = walk_point(w, FIRST_AUXILIARY_SLOT + i);
        point_load(F, points[i], op->kernel_basis + i * plain_words(F));
        if (op->auxiliary_points)
            point_load(F, points[BASIS_POINTS + i], op->auxiliary_points + i * plain_words(F));
    }
    curve_from_triple(F, walk_curve(w, 0), triple, scratch);
    if (op->side->any_basis) /* validation has shown that it can */
        move_origin_var(F, walk_curve(w, 0), points, count, points[1], op->side->order, scratch);
    for (uint32_t step = 0; step < w->plan->step_count; step++)
        w->choices[step] = (step_masks){.real = mask_for_all(CT_TRUE)};

    const engine_status status = walk_run(w);
    if (status != ENGINE_OK)
        return status;
    w->e->serial_cost += w->e->costs.gcd;
    if (op->images)
        triple_store(F, op->images, triple + BASIS_POINTS, scratch);
    if (op->curve_value)
        (op->as_j ? curve_store_j : curve_store)(F, op->curve_value,
                                                 walk_curve(w, w->plan->step_count), scratch);
    return ENGINE_OK;
}

static engine_status run(bsidh *protocol, operation *op, unsigned side, const limb *k) {
    const walk_plan *plan = plan_for(protocol, side, op->auxiliary_points != NULL);
    if (!plan || !walk_prepare(&op->w, protocol->e, plan))
        return ENGINE_NO_MEMORY;
    op->w.secret = k;
    op->side = &protocol->params->sides[side];
    return engine_run(protocol->e, walk_from_basis, op);
}

engine_status bsidh_push_basis(bsidh *protocol, limb *image, unsigned side, const limb *k) {
    const bsidh_side *sides = protocol->params->sides;
    operation op = {.kernel_basis = sides[side].basis,
                    .auxiliary_points = sides[1 - side].basis,
                    .images = image};
    return run(protocol, &op, side, k);
}

engine_status bsidh_reach_curve(bsidh *protocol, limb *result, bool as_j, unsigned side,
                                const limb *k, const limb *basis) {
    operation op = {.kernel_basis = basis, .curve_value = result, .as_j = as_j};
    return run(protocol, &op, side, k);
}

const walk_plan *bsidh_keygen_plan(bsidh *protocol, unsigned side) {
    return plan_for(protocol, side, true);
}

unsigned bsidh_workers_that_help(bsidh *protocol, unsigned side) {
    const walk_plan *plan = plan_for(protocol, side, true);
    return plan ? workers_that_help(protocol->e, &plan->order, protocol->e->costs.gcd, 1) : 0;
}

engine_status bsidh_lane_use(bsidh *protocol, lane_use use[PHASES], unsigned side) {
    const walk_plan *plan = plan_for(protocol, side, true);
    return plan && probe_lanes(use, protocol->e, plan) ? ENGINE_OK : ENGINE_NO_MEMORY;
}

bool bsidh_start_is_supersingular_var(bsidh *protocol) {
    return start_is_supersingular_var(protocol->e->F, protocol->params,
                                      engine_scratch(protocol->e));
}

bool bsidh_start_holds_var(bsidh *protocol, unsigned side) {
    return start_holds_var(protocol->e->F, protocol->params, protocol->params->sides[side].basis,
                           engine_scratch(protocol->e));
}

void bsidh_propose_basis_var(bsidh *protocol, limb *basis, uint64_t *state, unsigned side,
                             const limb *cofactor, bool on_twist) {
    start_propose_basis_var(protocol->e->F, basis, state, protocol->params,
                            &protocol->params->sides[side], cofactor, on_twist,
                            engine_scratch(protocol->e));
}
