#include "tuning.h"

#include <math.h>

#include "clock.h"
#include "curve.h"
#include "median.h"
#include "probes.h"
#include "simd.h"
#include "single_step.h"

/* Routines are timed in turn, so that a slow spell of the machine leaves their ratios alone. */
enum { SAMPLE_NS = 150 * 1000, SAMPLE_DEGREE = 101, LADDER_BITS = 32 };

typedef enum sample_kind {
    SHORT_DOT = ROUTINE_LEGENDRE + 1,
    MOVES,
    ONE_POINT_LADDER,
    TWO_POINT_LADDER,
    MULTIPLES,
    KINDS
} sample_kind;

typedef struct bench {
    engine *e;
    single_step *step;
    int kinds;
    size_t repeats[KINDS];
    double samples[KINDS][PASSES];
    bool failed;
} bench;

static void run_on_points(bench *b, int kind, size_t repeats) {
    const field *F = b->e->F, *W = F->vector;
    const dac *steps = &b->step->degree.chunks[0].multiples;
    const scalar k = {&(const limb){1}, LADDER_BITS, false};
    const size_t slot_words = ((size_t)steps->length + 1) * SLOT_ELEMENTS * F->words;
    const size_t words = arena_round(slot_words) + 2 * curve_scratch_words(F);
    limb *room;
    b->failed |= !engine_memory(b->e, &(memory_part){&room, words}, 1);
    if (b->failed)
        return;
    arena scratch = {room, room + words};
    fe *slots = (fe *)arena_take(&scratch, slot_words), *v = fe_take(W, &scratch, 3);
    fe **values = (fe **)arena_take(&scratch, F->lanes);
    point *const P[] = {slot_point(F, slots, 0), slot_point(F, slots, 1)};
    const curve *E = memset(curve_take(F, &scratch), 0, 2 * F->words * sizeof(limb));
    fe_zero(W, v, 3);
    memset(slots, 0, slot_words * sizeof *slots);
    for (size_t i = 0; i < F->lanes; i++)
        values[i] = slots + 2 * i * F->words;
    for (size_t i = 0; i < repeats; i++) {
        fe *a = v + i % 2 * W->words;
        if (kind == SHORT_DOT)
            lanes_dot(F, a, a, 0, v + 2 * W->words, 0, 2, 0);
        else if (kind == MOVES && i % 2 == 0)
            lanes_gather(F, v, (const fe *const *)values, F->lanes);
        else if (kind == MOVES)
            lanes_scatter(F, values, v, F->lanes / 2);
        else if (kind == MULTIPLES)
            F->curve->multiples(F, slots, E, steps, scratch);
        else
            F->curve->ladder(F, P, kind == ONE_POINT_LADDER ? 1 : 2, E, k, scratch);
    }
}

static double time_each(bench *b, int kind, size_t repeats) {
    b->failed |= engine_is_cancelled(b->e);
    if (b->failed)
        return INFINITY;
    const int64_t start = now_ns();
    if (kind <= ROUTINE_LEGENDRE)
        b->failed |= !probe_routine(b->e, (field_routine)kind, repeats);
    else
        run_on_points(b, kind, repeats);
    return (double)(now_ns() - start + 1) / (double)repeats;
}

/* What KPS's DAC takes beyond its xDBLADDs, for each of them. */
static double moves_of_xdbladd(const bench *b, routine_costs costs, double time) {
    cost_model *model = &b->step->setting.model;
    const dac *steps = &b->step->degree.chunks[0].multiples;
    model->routines = costs;
    model->routines.xdbladd_moves = 0;
    const double bare = cost_dac(model, steps);
    model->routines.xdbladd_moves = 1;
    return fmax(0, time - bare) / (cost_dac(model, steps) - bare);
}

static bool open_bench(bench *b, engine *e, field_choice layout) {
    b->e = engine_in_layout(e, layout);
    if (b->e)
        b->step =
            single_step_create(b->e, (step_wishes){SAMPLE_DEGREE, CODOMAIN_EDWARDS, .points = 1});
    b->failed = !b->step;
    b->kinds = b->failed ? 0 : b->e->costs.lanes > 1 ? KINDS : MOVES;
    for (int kind = 0; kind < b->kinds; kind++) {
        time_each(b, kind, 1);
        b->repeats[kind] =
            2 + (size_t)(SAMPLE_NS / time_each(b, kind, 2 + 30 * (kind <= ROUTINE_DOT)));
    }
    return !b->failed;
}

static void take_samples(bench *b, int pass) {
    for (int kind = 0; kind < b->kinds; kind++)
        b->samples[kind][pass] = time_each(b, kind, b->repeats[kind]);
}

static void read_samples(bench *b, routine_costs *costs) {
    double ns[KINDS] = {0};
    for (int kind = 0; kind < b->kinds; kind++)
        ns[kind] = median(b->samples[kind]);
    costs->mul = ns[ROUTINE_MUL], costs->sqr = ns[ROUTINE_SQR], costs->add = ns[ROUTINE_ADD];
    costs->gcd = (ns[ROUTINE_INV] + ns[ROUTINE_LEGENDRE]) / 2;
    costs->term = fmax(costs->mul / 8, (ns[ROUTINE_DOT] - ns[SHORT_DOT]) / (PROBE_DOT_TERMS - 2));
    costs->reduce = fmax(costs->mul / 8, ns[SHORT_DOT] - 2 * costs->term);
    if (b->kinds == KINDS) {
        costs->move = ns[MOVES];
        costs->xdbladd[0] =
            ns[ONE_POINT_LADDER] / (LADDER_BITS * (1 - costs->ladder_saving) + costs->ladder_table);
        costs->xdbladd[1] = ns[TWO_POINT_LADDER] / LADDER_BITS;
        costs->xdbladd_moves = moves_of_xdbladd(b, *costs, ns[MULTIPLES]);
    }
}

bool measure_routines(engine *e, routine_costs *costs) {
    const bool has_1x8 = e->options.arithmetic->open_1x8 && e->F->degree == 1 && costs->mul_1x8 > 0;
    bench usual = {0}, in_1x8 = {0};
    if (open_bench(&usual, e, FIELD_IN_LANES) && has_1x8)
        open_bench(&in_1x8, e, FIELD_1X8);
    for (int pass = 0; pass < PASSES; pass++)
        take_samples(&usual, pass), take_samples(&in_1x8, pass);
    const bool measured = !usual.failed && !in_1x8.failed;
    if (measured)
        read_samples(&usual, costs);
    if (measured && has_1x8) {
        routine_costs its = {0};
        read_samples(&in_1x8, &its);
        costs->mul_1x8 = its.mul, costs->sqr_1x8 = its.sqr, costs->add_1x8 = its.add;
        costs->term_1x8 = its.term, costs->reduce_1x8 = its.reduce;
    }
    single_step_destroy(usual.step);
    single_step_destroy(in_1x8.step);
    return measured;
}
