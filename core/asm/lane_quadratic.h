/* A dot product in Fp2, for widths at which both parts' columns fit in registers. One product alone
 * waits on its middle columns and on its reduction, so the two parts run side by side. */
#ifndef ISOMT_LANE_QUADRATIC_H
#define ISOMT_LANE_QUADRATIC_H

#include "lane_wide.h"

/* t += a b0 and u += a b1, over all terms. */
INLINE void add_two_sums(vec *t, vec *u, const fe *a, ptrdiff_t a_step, operand b, ptrdiff_t b_step,
                         size_t terms, size_t n) {
    for (ptrdiff_t k = 0; k < (ptrdiff_t)terms; k++) {
        const vec *x = (const vec *)(a + k * a_step);
        const operand y = {b.limbs + k * b_step, b.one_lane};
        UNROLL
        for (size_t i = 0; i < n; i++) {
            add_row(t + i, x, limb_of(y, i), n);
            add_row(u + i, x, limb_of(y, n + i), n);
        }
    }
}

/* t = p R / 2 - t. Each column borrows 2^63 from the next, so that none is negative. */
INLINE void negate_columns(const field *W, vec *t, size_t n) {
    const limb *p = W->constants[LANE_P];
    UNROLL
    for (size_t k = 0; k < 2 * n; k++) {
        limb offset =
            (k + 1 < 2 * n ? (limb)1 << 63 : 0) - (k > 0 ? (limb)1 << (63 - RADIX_BITS) : 0);
        offset += k >= n ? p[k - n] >> 1 : 0;
        offset += k + 1 >= n && k + 1 < 2 * n ? (p[k + 1 - n] & 1) << (RADIX_BITS - 1) : 0;
        t[k] = offset - t[k];
    }
}

/* At most half of dot_limit terms. */
INLINE void quadratic_dot(const field *W, fe *r, const fe *a, ptrdiff_t a_step, operand b,
                          ptrdiff_t b_step, size_t terms, size_t n) {
    vec re[2 * LARGEST_QUADRATIC], im[2 * LARGEST_QUADRATIC];
    clear(re, 2 * n);
    clear(im, 2 * n);
    add_two_sums(im, re, a + MAX_LANES * n, a_step, b, b_step, terms, n);
    negate_columns(W, re, n);
    add_two_sums(re, im, a, a_step, b, b_step, terms, n);
    UNROLL
    for (size_t i = 0; i < n; i++) {
        reduce_column(W, re + i, n);
        reduce_column(W, im + i, n);
    }
    store_columns(r, re + n, n, true);
    store_columns(r + MAX_LANES * n, im + n, n, true);
}

#endif
