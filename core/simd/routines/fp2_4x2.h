/* Fp2 in the 4x2-way layout: four values, each with its real and imaginary parts in two
 * neighbouring lanes. They move as the halves of Fp's values do. */
#pragma once

#include "fp_4x2.h"

/* One column of 4p - b, given the one before. */
INLINE vec negated(const lane_field *L, const vec *b, size_t j, vec before) {
    return ~b[j] + L->lifted_4p[j] + (before >> RADIX_BITS);
}

/* A product is a0 (b0, b1) + a1 (4p - b1, b0), reduced once. Loose operands give less than
 * 32 p^2 / R + p. This finds the last factor; its limbs keep their carries if `mask` lets them. */
INLINE void times_i(const lane_field *L, vec *turned, const vec *b, size_t n, limb mask) {
    vec column = v_all(0);
    UNROLL
    for (size_t j = 0; j < n; j++) {
        column = negated(L, b, j, column);
        turned[j] = v_lowers(upper_to_lower(column & mask), b[j]);
    }
}

/* Unrolled. */
INLINE void mul_fp2_4x2(const lane_field *L, fe *r, const fe *x, const fe *y, size_t n) {
    const vec *a = (const vec *)x, *b = (const vec *)y;
    vec t[2 * LARGEST_UNROLLED], turned[LARGEST_UNROLLED];
    clear(t, 2 * n);
    times_i(L, turned, b, n, ~(limb)0);
    UNROLL
    for (size_t i = 0; i < n; i++)
        add_row(t + i, b, both_lower(a[i]), n);
    UNROLL
    for (size_t i = 0; i < n; i++) {
        add_row(t + i, turned, both_upper(a[i]), n);
        reduce_column(L, t + i, n);
    }
    store_columns(r, t + n, n, false);
}
