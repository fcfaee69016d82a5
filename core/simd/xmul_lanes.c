#include "xmul_lanes.h"

#include "x_only.h"
#include "xdbladd.h"

static const lane_routines *routines_of(const field *F) {
    return F->degree == 1 ? &LANES_OF(F, single)->fp : &LANES_OF(F, single2)->fp2;
}

static xdbladd begin(const field *F, const lane_layout *layout, const curve *E, arena *scratch) {
    const fe *constants[MAX_LANES] = {0};
    for (unsigned i = 0; i < layout->values; i++)
        constants[i] = i % 2 == 0 ? &E->a : C_OF(F, E);
    const size_t w = layout->words;
    fe *room = (fe *)arena_take(scratch, 6 * w);
    layout->gather(F, room, constants, layout->values);
    return (xdbladd){
        .layout = layout,
        .curves = room,
        .differences = room + w,
        .left = room + 2 * w,
        .right = room + 3 * w,
        .result = room + 4 * w,
        .spare = room + 5 * w,
    };
}

/* Writes points of the result: point i is value first + i * step and the next. */
static void take_points(const field *F, const xdbladd *w, point *const *P, size_t count,
                        unsigned first, unsigned step) {
    lane_mix order = {0};
    fe *coordinates[MAX_LANES];
    for (unsigned i = 0, x = 0; i < count; i++, x += 2) {
        set_lane(&order, x, first + i * step, 0, 0);
        set_lane(&order, x + 1, first + i * step + 1, 0, 0);
        coordinates[x] = &P[i]->X, coordinates[x + 1] = Z_OF(F, P[i]);
    }
    w->layout->mix(F, w->spare, w->result, w->result, &order);
    w->layout->scatter(F, coordinates, w->spare, 2 * count);
}

/* Each point takes four values. The product is the last sum, or the last double if k is even. */
static void ladder(const field *F, point *const *P, size_t count, const curve *E, scalar k,
                   arena scratch) {
    if (4 * count > F->lanes) {
        ladder(F, P, 1, E, k, scratch);
        ladder(F, P + 1, 1, E, k, scratch);
        return;
    }
    const lane_layout *layout = layout_for(routines_of(F), 4 * count);
    const xdbladd w = begin(F, layout, E, &scratch);
    point *const products[] = {point_take(F, &scratch), point_take(F, &scratch)};
    const fe *start[MAX_LANES] = {0}, *differences[MAX_LANES] = {0};
    for (size_t i = 0; i < count; i++) {
        const fe *X = &P[i]->X, *Z = Z_OF(F, P[i]);
        const fe *const infinity_and_P[] = {F->one, F->zero, X, Z}, *const crossed[] = {Z, Z, Z, X};
        memcpy(start + 4 * i, infinity_and_P, sizeof infinity_and_P);
        memcpy(differences + 4 * i, crossed, sizeof crossed);
    }
    layout->gather(F, w.result, start, 4 * count);
    layout->gather(F, w.differences, differences, 4 * count);
    layout->ladder(F, &w, k.k, k.bits);
    take_points(F, &w, products, count > 1 ? 2 : 1, k.even ? 0 : 2, 4);
    for (size_t i = 0; i < count && i < 2; i++)
        point_take_product(F, P[i], products[i]);
}

static void three_point_ladder(const field *F, point *P, point *Q, point *difference,
                               const curve *E, const limb *k, size_t bits, arena scratch) {
    const lane_layout *layout = layout_for(routines_of(F), 4);
    const xdbladd w = begin(F, layout, E, &scratch);
    const fe *X_D = &difference->X;
    layout->gather(F, w.result, (const fe *[]){&Q->X, Z_OF(F, Q), &P->X, Z_OF(F, P)}, 4);
    layout->gather(F, w.differences, (const fe *[]){X_D, X_D, X_D, Z_OF(F, difference)}, 4);
    layout->three_point_ladder(F, &w, k, bits);
    take_points(F, &w, &P, 1, 2, 0);
}

/* `count` independent steps of a DAC, from `first` on. */
static void run_steps(const field *F, xdbladd *w, fe *slots, const dac *steps, uint32_t first,
                      uint32_t count) {
    const lane_layout *layout = w->layout;
    const fe *P[MAX_LANES], *Q[MAX_LANES], *D[MAX_LANES] = {0};
    point *results[MAX_LANES / 2];
    lane_mix left = {0}, right = {0};
    unsigned doublings = 0;
    for (unsigned i = 0, x = 0; i < count; i++, x += 2) {
        const dac_step *step = &steps->steps[first + i];
        P[x] = &slot_point(F, slots, step->a)->X, P[x + 1] = P[x] + F->words;
        Q[x] = &slot_point(F, slots, step->b)->X, Q[x + 1] = Q[x] + F->words;
        D[x + 1] = &slot_point(F, slots, step->difference)->X, D[x] = D[x + 1] + F->words;
        results[i] = slot_point(F, slots, first + i + 1);
        doublings |= (unsigned)(step->a == step->b) << i;
        set_hadamard(&left, x, x, false);
        set_hadamard(&right, x, x, step->a != step->b);
    }
    layout->gather(F, w->left, P, 2 * (size_t)count);
    layout->gather(F, w->right, Q, 2 * (size_t)count);
    layout->mix(F, w->left, w->left, w->left, &left);
    layout->mix(F, w->right, w->right, w->right, &right);
    layout->gather(F, w->differences, D, 2 * (size_t)count);
    w->pattern = pattern_of(layout->values, doublings);
    layout->xdbladd(F, w);
    take_points(F, w, results, count, 0, 2);
}

static void multiples(const field *F, fe *slots, const curve *E, const dac *steps, arena scratch) {
    xdbladd full = begin(F, &routines_of(F)->full, E, &scratch);
    xdbladd paired = begin(F, &routines_of(F)->paired, E, &scratch);
    for (uint32_t first = 0, count; first < steps->length; first += count) {
        count = dac_independent_steps(steps, first, F->lanes / 2);
        run_steps(F, 2 * count <= paired.layout->values ? &paired : &full, slots, steps, first,
                  count);
    }
}

curve_routines lane_curve_routines(void) {
    curve_routines routines = x_only_routines;
    routines.ladder = ladder;
    routines.three_point_ladder = three_point_ladder;
    routines.multiples = multiples;
    return routines;
}
