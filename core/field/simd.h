/* SIMD moves between a field F and the lanes of F->vector. Code that is written with them runs on
 * any number of lanes, one included. Lane numbers are public.
 *
 * A function that returns an element gives back one of its inputs where that is the answer, and
 * otherwise fills and returns `room`. */
#pragma once

#include "field.h"

/* Byte i names the lane that lane i reads. */
typedef uint64_t lane_map;

enum { MAX_LANES = sizeof(lane_map) }; /* only for lists that have an entry for each lane */

/* Lane i of r is values[i], or the last of the `count` values. */
typedef void simd_gather(const field *F, fe *r, const fe *const *values, size_t count);

/* Writes the first `count` lanes of a. */
typedef void simd_scatter(const field *F, fe *const *values, const fe *a, size_t count);

/* The map numbers the lanes of a, and then those of b. */
typedef void simd_shuffle(const field *F, fe *r, const fe *a, const fe *b, lane_map from);

/* Winograd's inner product (1968) takes one product for two terms:
 *
 *     a0 b0 + a1 b1 = (a0 + b1) (a1 + b0) - a0 a1 - b0 b1.
 *
 * It pays where each list meets many others, since a list's `correction`, the sum of its own such
 * terms, is found once. All are vectors, and every lane of a is multiplied by one lane of b. */
typedef struct winograd_terms {
    const fe *a, *a_correction, *b, *b_correction;
    ptrdiff_t a_step, b_step;
    size_t count; /* from 1 to MAX_WINOGRAD_TERMS */
    unsigned lane;
} winograd_terms;

enum { MAX_WINOGRAD_TERMS = 64 };

/* r is the inner product times a constant that is not 0, and depends only on F. It is none of the
 * inputs. The scratch is count + 1 vectors. */
typedef void simd_winograd(const field *F, fe *r, const winograd_terms *terms, arena scratch);

typedef struct simd_moves {
    simd_gather *gather;
    simd_scatter *scatter;
    simd_shuffle *shuffle;
    /* As F->vector->dot, but every lane of a is multiplied by the given lane of b. */
    void (*dot_lane)(const field *F, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                     ptrdiff_t b_step, size_t n, unsigned lane);
    simd_winograd *winograd;
} simd_moves;

/* For back ends: by the vector field's sums and dot product. */
simd_winograd winograd_by_dot;

/* The correction for `count` elements of W, at least 2, that are `step` limbs apart. */
void winograd_correction(const field *W, fe *r, const fe *list, ptrdiff_t step, size_t count);

/* For back ends: makes F its own vector field. */
void simd_use_one_lane(field *F);

static inline const fe *lanes_gather(const field *F, fe *room, const fe *const *values,
                                     size_t count) {
    CONTRACT(count >= 1 && count <= F->lanes);
    if (F->lanes == 1)
        return values[0];
    F->simd->gather(F, room, values, count);
    return room;
}

static inline const fe *lanes_broadcast(const field *F, fe *room, const fe *value) {
    return lanes_gather(F, room, &value, 1);
}

static inline void lanes_scatter(const field *F, fe *const *values, const fe *a, size_t count) {
    CONTRACT(count >= 1 && count <= F->lanes);
    F->simd->scatter(F, values, a, count);
}

static inline lane_map lane_map_entry(unsigned lane, unsigned source) {
    return (lane_map)source << (8 * lane);
}

/* Lane i comes from b if bit i of `from_b` is set, and from a if not. */
static inline const fe *lanes_blend(const field *F, fe *room, const fe *a, const fe *b,
                                    unsigned from_b) {
    if (from_b == 0)
        return a;
    if (from_b == (1U << F->lanes) - 1)
        return b;
    lane_map from = 0;
    for (unsigned i = 0; i < F->lanes; i++)
        from |= lane_map_entry(i, i + (from_b >> i & 1) * F->lanes);
    F->simd->shuffle(F, room, a, b, from);
    return room;
}

static inline void lanes_dot(const field *F, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                             ptrdiff_t b_step, size_t n, unsigned lane_of_b) {
    CONTRACT(fe_are_terms(F->vector, a, a_step, n) && fe_are_terms(F->vector, b, b_step, n));
    F->simd->dot_lane(F, r, a, a_step, b, b_step, n, lane_of_b);
}

/* How many of the items from `first` to `end` the next vector holds. */
static inline size_t lanes_filled(const field *F, size_t first, size_t end) {
    return end - first < F->lanes ? end - first : F->lanes;
}
