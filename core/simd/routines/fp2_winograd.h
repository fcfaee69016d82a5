/* Winograd's inner product in Fp2, 8x1-way, for the widths of fp2_8x1.h.
 *
 * Its factors are sums, so its columns would soon outgrow what Montgomery's reduction makes tight.
 * It therefore clears one column more, and its constant factor is 2^-RADIX_BITS. */
#pragma once

#include "fp2_8x1.h"

/* The two factors of a product are a[0] + b[1] and a[1] + b[0]. */
typedef struct term_pair {
    const vec *a[2];
    operand b[2];
} term_pair;

/* A last term on its own is paired with zeros. */
INLINE term_pair pair_at(const lane_field *L, const winograd_terms *terms, ptrdiff_t k) {
    const fe *a = terms->a + k * terms->a_step, *b = terms->b + k * terms->b_step + terms->lane;
    const fe *zero = L->vector2.fp2.zero;
    const bool whole = k + 1 < (ptrdiff_t)terms->count;
    return (term_pair){
        {(const vec *)a, (const vec *)(whole ? a + terms->a_step : zero)},
        {{LIMBS_OF(b), true}, {LIMBS_OF(whole ? b + terms->b_step : zero), true}},
    };
}

enum { REAL_PART = 1, IMAGINARY_PART = 2 };

/* The sum of the given parts of one factor. The carries stay in the limbs, as in sum_of_parts. */
INLINE void pair_factor(vec *sum, term_pair pair, size_t which, unsigned parts, size_t n) {
    const vec *a = pair.a[which];
    const operand b = pair.b[1 - which];
    UNROLL
    for (size_t j = 0; j < n; j++) {
        const vec real = a[j] + limb_of(b, j), imaginary = a[n + j] + limb_of(b, n + j);
        sum[j] = parts == REAL_PART ? real : parts == IMAGINARY_PART ? imaginary : real + imaginary;
        if (j > 0)
            sum[j] += sum[j - 1] >> RADIX_BITS;
    }
}

INLINE void add_pair(vec *t, term_pair pair, unsigned parts, size_t n) {
    vec x[LARGEST_QUADRATIC], y[LARGEST_QUADRATIC];
    pair_factor(x, pair, 0, parts, n);
    pair_factor(y, pair, 1, parts, n);
    UNROLL
    for (size_t i = 0; i < n; i++)
        add_row(t + i, x, y[i], n);
}

INLINE void winograd_dot(const lane_field *L, fe *r, const winograd_terms *terms, size_t n) {
    const ptrdiff_t count = (ptrdiff_t)terms->count;
    vec re[2 * LARGEST_QUADRATIC + 1], im[2 * LARGEST_QUADRATIC + 1];
    clear(re, 2 * n + 1);
    clear(im, 2 * n + 1);
    for (ptrdiff_t k = 0; k < count; k += 2) {
        add_pair(re, pair_at(L, terms, k), REAL_PART, n);
        add_pair(im, pair_at(L, terms, k), IMAGINARY_PART, n);
    }
    /* A pair takes less than p R from the real part, which so many times that keeps positive. */
    UNROLL
    for (size_t k = 0; k < 2 * n; k++) {
        const vec reals = re[k], rest = borrowed(k, n) - im[k];
        re[k] = rest + reals + (k >= n ? L->p[k - n] * (MAX_WINOGRAD_TERMS / 2) : 0);
        im[k] = rest - reals;
    }
    for (ptrdiff_t k = 0; k < count; k += 2)
        add_pair(im, pair_at(L, terms, k), REAL_PART | IMAGINARY_PART, n);

    const vec *of_a = (const vec *)terms->a_correction;
    const operand of_b = {LIMBS_OF(terms->b_correction + terms->lane), true};
    UNROLL
    for (size_t j = 0; j < n; j++) {
        re[n + j] += of_a[j] + limb_of(of_b, j);
        im[n + j] += of_a[n + j] + limb_of(of_b, n + j);
    }
    UNROLL
    for (size_t i = 0; i <= n; i++) {
        reduce_column(L, re + i, n);
        reduce_column(L, im + i, n);
    }
    store_columns(r, re + n + 1, n, true);
    store_columns(r + VECTOR_LANES * n, im + n + 1, n, true);
}
