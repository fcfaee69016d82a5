/* Fp2 = Fp(i) with i^2 = -1, for p = 3 mod 4, over any Fp. An element is its real part followed by
 * its imaginary part. Each part of a product is a sum of two products in Fp, reduced once.
 * Back ends may replace that by three products. */
#pragma once

#include "field.h"

typedef struct quadratic_field {
    field fp2; /* first, so that its routines find the base */
    const field *base;
} quadratic_field;

/* Returns the new field, which has one lane and the base's curve routines. The base outlives Q. */
field *field_init_quadratic(quadratic_field *Q, const field *base);

/* A dot product in Fp2, from four of `base_dot` in B, which is Fp. */
void quadratic_dot_by(const field *B, field_dot *base_dot, fe *r, const fe *a, ptrdiff_t a_step,
                      const fe *b, ptrdiff_t b_step, size_t n);

/* `is_within`, for a back end whose own `hadamard` and products allow loose elements in Fp2. */
ct_mask quadratic_parts_within(const field *F, const fe *a, fe_range range);
