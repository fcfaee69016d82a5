#include "isogeny.h"

#include "lanes.h"

/* Up to `lanes` single values in a row, out of a list of pairs. */
typedef struct value_run {
    size_t first, count;
} value_run;

static const fe *gather_run(const field *F, fe *room, const fe *const *pairs, size_t offset,
                            value_run run) {
    const fe *values[MAX_LANES] = {0};
    for (size_t i = 0, at = run.first; i < run.count; i++, at++)
        values[i] = pairs[at / 2] + at % 2 * F->words + offset;
    return lanes_gather(F->wide, room, values, run.count);
}

static void scatter_run(const field *F, fe *const *pairs, const fe *a, value_run run) {
    fe *values[MAX_LANES];
    for (size_t i = 0, at = run.first; i == 0 || i < run.count; i++, at++)
        values[i] = pairs[at / 2] + at % 2 * F->words;
    lanes_scatter(F->wide, values, a, run.count);
}

/* The product of the slices. `room` is two wide elements. */
static const fe *join_slices(const field *F, fe *room, const fe *const *pairs, slice_layout slices,
                             value_run run) {
    const field *W = F->wide;
    const fe *product = gather_run(F, room, pairs, 0, run);
    for (size_t i = 1; i < slices.count; i++) {
        fe_mul(W, room, product, gather_run(F, room + W->words, pairs, i * slices.step, run));
        product = room;
    }
    return product;
}

/* r = base^degree factor^8, by squaring and multiplying: the factor joins three squarings before
 * the end. r overlaps neither input. */
static void edwards_power(const field *W, fe *r, const fe *base, uint32_t degree,
                          const fe *factor) {
    const fe *power = degree < 8 ? factor : base;
    for (int bit = degree < 8 ? 3 : 31 - __builtin_clz(degree); bit > 0;) {
        if (bit == 3 && degree >= 8) {
            fe_mul(W, r, power, factor);
            power = r;
        }
        fe_sqr(W, r, power);
        power = r;
        if (degree >> --bit & 1)
            fe_mul(W, r, r, base);
    }
}

void xisog(const field *F, curve *codomain, const curve *E, uint32_t degree, const fe *pair,
           slice_layout slices, arena scratch) {
    const field *W = F->wide;
    fe *a_and_d = fe_take(F, &scratch, 2), *room = fe_take(W, &scratch, 4);
    fe *power = room + 3 * W->words;
    const fe *bases = a_and_d;
    fe_copy(F, a_and_d, E, 1);
    fe_sub(F, a_and_d + F->words, E, E + F->words);
    for (value_run run = {0}; run.first < 2; run.first += run.count) {
        run.count = lanes_filled(W, run.first, 2);
        edwards_power(W, power, gather_run(F, room + 2 * W->words, &bases, 0, run), degree,
                      join_slices(F, room, &pair, slices, run));
        scatter_run(F, &codomain, power, run);
    }
    fe_sub(F, codomain + F->words, codomain, codomain + F->words);
}

void xeval(const field *F, point *const *images, const point *const *points, const fe *const *pairs,
           size_t count, slice_layout slices, arena scratch) {
    const field *W = F->wide;
    fe *room = fe_take(W, &scratch, 2);
    for (value_run run = {0}; run.first < 2 * count; run.first += run.count) {
        run.count = lanes_filled(W, run.first, 2 * count);
        fe_sqr(W, room, join_slices(F, room, pairs, slices, run));
        fe_mul(W, room, room, gather_run(F, room + W->words, points, 0, run));
        scatter_run(F, images, room, run);
    }
}
