/* A sum of products, as rows.h and wide.h take it. */
#pragma once

#include "fp_8x1.h"

/* The sum of `count` products f a, whose operands are so many vectors apart. Lane i of a is
 * multiplied by lane from[i] of f.
 *
 * In a `square`, f is a. A wide one then takes a product of two different limbs in one order only,
 * and doubles it. */
typedef struct terms {
    vec from;
    const vec *f, *a;
    ptrdiff_t f_step, a_step, count;
    bool square;
} terms;

#define ONE_TERM(a, b, square)                                                                     \
    ((terms){LANE_NUMBERS, (const vec *)(b), (const vec *)(a), 0, 0, 1, square})

INLINE vec factor_of(const terms *x, vec f) {
    return v_permute_one(f, x->from);
}
