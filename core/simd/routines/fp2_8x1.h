/* An 8x1-way dot product in Fp2 by Karatsuba's three products, for widths whose columns fit in
 * registers. One sum of products waits on its middle columns, so two always run side by side. */
#pragma once

#include "fp_8x1.h"

typedef struct quadratic_terms {
    const fe *a;
    operand b;
    ptrdiff_t a_step, b_step, count;
} quadratic_terms;

INLINE operand a_of(quadratic_terms terms, ptrdiff_t k) {
    return (operand){LIMBS_OF(terms.a + k * terms.a_step), false};
}

INLINE operand b_of(quadratic_terms terms, ptrdiff_t k) {
    return (operand){terms.b.limbs + k * terms.b_step, terms.b.one_lane};
}

/* The sums of a0 b0 and of a1 b1. */
INLINE void add_like_parts(vec *reals, vec *imaginaries, quadratic_terms terms, size_t n) {
    for (ptrdiff_t k = 0; k < terms.count; k++) {
        const vec *a = (const vec *)a_of(terms, k).limbs;
        UNROLL
        for (size_t i = 0; i < n; i++) {
            add_row(reals + i, a, limb_of(b_of(terms, k), i), n);
            add_row(imaginaries + i, a + n, limb_of(b_of(terms, k), n + i), n);
        }
    }
}

/* The carries stay in the limbs too, since a product reads only their low bits. */
INLINE void sum_of_parts(vec *sum, operand x, size_t n) {
    UNROLL
    for (size_t j = 0; j < n; j++)
        sum[j] = limb_of(x, j) + limb_of(x, n + j) + (j > 0 ? sum[j - 1] >> RADIX_BITS : v_all(0));
}

/* t += the sum of (a0 + a1) (b0 + b1). */
INLINE void add_sums_of_parts(vec *t, quadratic_terms terms, size_t n) {
    vec high[2 * LARGEST_QUADRATIC], a[LARGEST_QUADRATIC], b[LARGEST_QUADRATIC];
    clear(high, 2 * n);
    for (ptrdiff_t k = 0; k < terms.count; k++) {
        sum_of_parts(a, a_of(terms, k), n);
        sum_of_parts(b, b_of(terms, k), n);
        UNROLL
        for (size_t i = 0; i < n; i++) {
            UNROLL
            for (size_t j = 0; j < n; j++) {
                t[i + j] = v_add_low(t[i + j], a[j], b[i]);
                high[i + j + 1] = v_add_high(high[i + j + 1], a[j], b[i]);
            }
        }
    }
    UNROLL
    for (size_t k = 1; k < 2 * n; k++)
        t[k] += high[k];
}

/* Columns that sum to 0: each borrows 2^63 from the next, so that a difference is not negative. */
INLINE limb borrowed(size_t k, size_t n) {
    return (k + 1 < 2 * n ? (limb)1 << 63 : 0) - (k > 0 ? (limb)1 << (63 - RADIX_BITS) : 0);
}

/* Column k of p R / 2, which makes the real part positive. */
INLINE limb half_range(const lane_field *L, size_t k, size_t n) {
    const limb *p = L->p;
    return (k >= n ? p[k - n] >> 1 : 0) +
           (k + 1 >= n && k + 1 < 2 * n ? (p[k + 1 - n] & 1) << (RADIX_BITS - 1) : 0);
}

/* At most half of dot_limit terms, or one of loose operands. */
INLINE void quadratic_dot(const lane_field *L, fe *r, quadratic_terms terms, size_t n) {
    vec re[2 * LARGEST_QUADRATIC], im[2 * LARGEST_QUADRATIC];
    clear(re, 2 * n);
    clear(im, 2 * n);
    add_like_parts(re, im, terms, n);
    UNROLL
    for (size_t k = 0; k < 2 * n; k++) {
        const vec reals = re[k], rest = borrowed(k, n) - im[k];
        re[k] = rest + reals + half_range(L, k, n);
        im[k] = rest - reals;
    }
    add_sums_of_parts(im, terms, n);
    UNROLL
    for (size_t i = 0; i < n; i++) {
        reduce_column(L, re + i, n);
        reduce_column(L, im + i, n);
    }
    store_columns(r, re + n, n, true);
    store_columns(r + VECTOR_LANES * n, im + n, n, true);
}

INLINE void quadratic_hadamard(const lane_field *L, fe *r, const fe *a, const fe *b, size_t n) {
    const size_t part = VECTOR_LANES * n;
    hadamard_8x1(L, r, 2 * n, a, b, n);
    hadamard_8x1(L, r + part, 2 * n, a + part, b + part, n);
}
