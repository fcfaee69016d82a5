/* The moves of a field with one lane, and what can be written with any field's. */
#include "simd.h"

static void gather(const field *F, fe *r, const fe *const *values, size_t count) {
    fe_copy(F, r, values[0], count);
}

static void scatter(const field *F, fe *const *values, const fe *a, size_t count) {
    fe_copy(F, values[0], a, count);
}

static void shuffle(const field *F, fe *r, const fe *a, const fe *b, lane_map from) {
    fe_copy(F, r, from & 1 ? b : a, 1);
}

static void dot_lane(const field *F, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                     ptrdiff_t b_step, size_t n, unsigned lane) {
    CONTRACT(lane == 0);
    F->dot(F, r, a, a_step, b, b_step, n);
}

void simd_use_one_lane(field *F) {
    static const simd_moves moves = {gather, scatter, shuffle, dot_lane, winograd_by_dot};
    F->lanes = 1;
    F->vector = F;
    F->simd = &moves;
}

void winograd_correction(const field *W, fe *r, const fe *list, ptrdiff_t step, size_t count) {
    fe_dot(W, r, list, 2 * step, list + step, 2 * step, count / 2);
    fe_sub(W, r, W->zero, r);
}

/* The given lane of b, in every lane. */
static const fe *spread_lane(const field *F, fe *room, const fe *b, unsigned lane) {
    if (F->lanes == 1)
        return b;
    F->simd->shuffle(F, room, b, b, lane * (~(lane_map)0 / 0xff));
    return room;
}

void winograd_by_dot(const field *F, fe *r, const winograd_terms *terms, arena scratch) {
    const field *W = F->vector;
    const ptrdiff_t w = (ptrdiff_t)W->words, count = (ptrdiff_t)terms->count;
    fe *factors = fe_take(W, &scratch, terms->count + 1);
    for (ptrdiff_t k = 0; k < count; k++) {
        const fe *a = terms->a + k * terms->a_step;
        const ptrdiff_t other = MIN(k ^ 1, count - 1);
        const fe *b = spread_lane(F, r, terms->b + other * terms->b_step, terms->lane);
        if (other != k) {
            fe_add(W, factors + k * w, a, b);
        } else {
            fe_copy(W, factors + k * w, a, 1);
            fe_copy(W, factors + (k + 1) * w, b, 1);
        }
    }
    fe_dot(W, r, factors, 2 * w, factors + w, 2 * w, (terms->count + 1) / 2);
    fe_add(W, r, r, terms->a_correction);
    fe_add(W, r, r, spread_lane(F, factors, terms->b_correction, terms->lane));
}
