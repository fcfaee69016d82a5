/* Waves, over a table's entries or over inlined kernels. Inlined, a value passes from one product
 * to the next in registers and a ladder's patterns are constants, which shortens the serial chain.
 */
#ifndef ISOMT_LANE_WAVES_H
#define ISOMT_LANE_WAVES_H

#include "lane_split.h"

typedef struct wave_kernels {
    const field *W;
    enum { BY_TABLE, WIDE, SPLIT } form;
    size_t vectors; /* in an element, if the kernels are inlined */
    /* If set, the split products that are too long to inline. */
    field_binary *mul;
    void (*sqr)(const field *S, fe *r, const fe *a);
} wave_kernels;

INLINE void wave_mul(wave_kernels k, fe *r, const fe *a, const fe *b) {
    if (k.form == BY_TABLE)
        k.W->mul_raw(k.W, r, a, b);
    else if (k.form == WIDE)
        wide_mul(k.W, r, a, b, k.vectors, true, false);
    else if (k.mul)
        k.mul(k.W, r, a, b);
    else
        split_mul_raw(k.W, r, a, b, k.vectors, STRAIGHT);
}

/* Split only. */
INLINE void wave_sqr(wave_kernels k, fe *r, const fe *a) {
    if (k.sqr)
        k.sqr(k.W, r, a);
    else
        split_sqr_raw(k.W, r, a, k.vectors, STRAIGHT);
}

INLINE void wave_mix(wave_kernels k, fe *r, const fe *a, const fe *b, const lane_mix *how) {
    if (k.form == BY_TABLE)
        k.W->mix(k.W, r, a, b, how);
    else if (k.form == WIDE)
        wide_mix(k.W, r, a, b, how, k.vectors);
    else
        split_mix(k.W, r, a, b, how, k.vectors);
}

INLINE vec wave_sources(wave_kernels k, lane_map from) {
    return k.form == SPLIT ? split_sources(v_from_map(from)) : v_from_map(from);
}

INLINE void wave_shuffle(wave_kernels k, fe *r, const fe *a, const fe *b, lane_map from) {
    if (k.form == BY_TABLE)
        k.W->shuffle(k.W, r, a, b, from);
    else
        permute_vectors(r, a, b, wave_sources(k, from), k.vectors);
}

/* If all its steps are of one kind, one of a wave's products is a square. */
typedef enum wave_steps { MIXED, DOUBLINGS, ADDITIONS } wave_steps;

INLINE void run_wave(wave_kernels k, const wave *w, wave_steps steps) {
    fe *T = w->spare, *U = w->result;
    if (steps == DOUBLINGS)
        wave_sqr(k, T, w->left);
    else
        wave_mul(k, T, w->left, w->right);
    wave_mix(k, w->left, T, T, &w->pattern.M);
    if (steps == ADDITIONS) {
        wave_sqr(k, U, w->left);
    } else {
        wave_shuffle(k, w->right, w->left, w->curves, w->pattern.N);
        wave_mul(k, U, w->left, w->right);
    }
    wave_mix(k, w->right, T, w->differences, &w->pattern.Y);
    wave_mix(k, w->left, U, U, &w->pattern.V);
    wave_mul(k, w->result, w->left, w->right);
}

/* Each point has four lanes: one of the ladder's two points is doubled in the first pair, and their
 * sum is made in the second. They change places by mask. */
INLINE void run_ladder(wave_kernels kernels, wave w, unsigned lanes, const limb *k, size_t bits) {
    lane_mix left = {0};
    lane_map right = 0, swapped = 0;
    w.pattern = pattern_of(lanes, 0x5);
#pragma GCC unroll 4
    for (unsigned x = 0; x < lanes; x += 2) {
        const unsigned doubled = x & ~2U, crossed = x >> 1 & 1;
        set_own_hadamard(&left, x);
        right |=
            lane_map_entry(x, doubled + crossed) | lane_map_entry(x + 1, doubled + 1 - crossed);
        swapped |= lane_map_entry(x, x ^ 2) | lane_map_entry(x + 1, (x + 1) ^ 2);
    }
    for (size_t i = bits, previous = 0; i-- > 0;) {
        const size_t bit = k[i / LIMB_BITS] >> (i % LIMB_BITS) & 1;
        const ct_mask swap = ct_from_bit(bit ^ previous);
        if (kernels.form == BY_TABLE)
            kernels.W->shuffle_if(kernels.W, w.result, swap, swapped);
        else
            permute_vectors_if(w.result, swap, wave_sources(kernels, swapped), kernels.vectors);
        wave_mix(kernels, w.left, w.result, w.result, &left);
        wave_shuffle(kernels, w.right, w.left, w.left, right);
        run_wave(kernels, &w, MIXED);
        previous = bit;
    }
}

/* The same on copies, which the compiler can keep in registers. */
INLINE void run_inlined_ladder(wave_kernels kernels, const wave *given, const limb *k,
                               size_t bits) {
    vec left[LARGEST_IN_REGISTERS], right[LARGEST_IN_REGISTERS];
    vec result[LARGEST_IN_REGISTERS], spare[LARGEST_IN_REGISTERS];
    const wave w = {.curves = given->curves,
                    .differences = given->differences,
                    .left = (fe *)left,
                    .right = (fe *)right,
                    .result = (fe *)result,
                    .spare = (fe *)spare};
    store_columns(w.result, (const vec *)given->result, kernels.vectors, false);
    run_ladder(kernels, w, kernels.form == SPLIT ? MAX_LANES / 2 : MAX_LANES, k, bits);
    store_columns(given->result, result, kernels.vectors, false);
}

#endif
