/* The kernels of the split table: four values of 2h limbs, each over two lanes. Vector j holds
 * limbs j and j + h of each. A product takes half the instructions of a wide one, which shortens a
 * serial chain that cannot fill eight lanes. */
#ifndef ISOMT_LANE_SPLIT_H
#define ISOMT_LANE_SPLIT_H

#include "lane_wide.h"

enum { LARGEST_HALF = MAX_ELEMENT_WORDS / 2 };

#define UPPER_LANES ((vec){0, ~0ULL, 0, ~0ULL, 0, ~0ULL, 0, ~0ULL})

INLINE vec both_lower(vec a) {
    return v_lowers(a, a);
}

INLINE vec both_upper(vec a) {
    return v_uppers(a, a);
}

INLINE vec upper_to_lower(vec a) {
    return v_uppers(a, v_all(0));
}

INLINE vec lower_to_upper(vec a) {
    return v_lowers(v_all(0), a);
}

/* Both lanes sum the rows of their own half, so an upper lane's column k is the whole product's
 * column k + h. It joins the lower lanes when the reduction gets there. */

/* Clears column 0 as reduce_column does, using n vectors of p, and returns its factor. */
INLINE vec split_reduce_column(const field *S, vec *t, size_t h, size_t n) {
    const vec *p = (const vec *)split_constants_of(S)->p;
    const vec q = both_lower(v_add_low(v_all(0), t[0], v_all(S->mod.neg_inverse)));
    t[1] += ((t[0] + RADIX_MASK) >> RADIX_BITS) & ~UPPER_LANES;
    t[1] = v_add_low(t[1], q, p[1]) + v_add_high(v_all(0), q, p[0]);
    t[2] = v_add_high(t[2], q, p[1]);
    add_row(t + 2, p + 2, q, n - 2);
    t[h] += upper_to_lower(v_add_low(t[0], q, p[0]));
    return q;
}

/* The same by the multiple of p that is -1 mod 2^52 (Orup), so that the factor is the column itself
 * and a third of the wait is gone. That multiple is a limb longer, so this may not be one of the
 * last two columns. */
INLINE void split_shift_column(const field *S, vec *t, size_t h) {
    const vec *shifted = (const vec *)split_constants_of(S)->shifted;
    const vec q = both_lower(t[0]);
    t[h] += upper_to_lower(t[0]);
    t[1] += v_add_low((t[0] >> RADIX_BITS) & ~UPPER_LANES, q, shifted[0]);
    t[2] = v_add_high(t[2], q, shifted[0]);
    add_row(t + 2, shifted + 1, q, h - 1);
}

INLINE void split_mul_raw(const field *S, fe *r, const fe *x, const fe *y, size_t h,
                          bool in_registers) {
    const vec *a = (const vec *)x, *b = (const vec *)y;
    vec t[3 * LARGEST_HALF];
    clear(t, 3 * h);
    if (in_registers) {
        UNROLL
        for (size_t i = 0; i < 2 * h; i++) {
            add_row(t + i, a, i < h ? both_lower(b[i]) : both_upper(b[i - h]), h);
            if (i + 2 < 2 * h)
                split_shift_column(S, t + i, h);
            else
                split_reduce_column(S, t + i, h, h);
        }
    }
    for (size_t i = 0; !in_registers && i < 2 * h; i += STRIP) {
        vec factors[STRIP];
        UNROLL
        for (size_t k = 0; k < STRIP; k++)
            factors[k] = i < h ? both_lower(b[i + k]) : both_upper(b[i + k - h]);
        add_strip(t + i, factors, x, MAX_LANES, h);
        UNROLL
        for (size_t k = 0; k < STRIP; k++)
            factors[k] = split_reduce_column(S, t + i + k, h, STRIP);
        add_strip(t + i + STRIP, factors, split_constants_of(S)->p + (size_t)STRIP * MAX_LANES,
                  MAX_LANES, h - STRIP);
    }
    store_columns(r, t + 2 * h, h, false);
}

/* From a map of four values to one of their eight lanes. */
INLINE vec for_both_lanes(vec by_value) {
    return v_permute(by_value, by_value, (vec){0, 0, 1, 1, 2, 2, 3, 3});
}

INLINE vec split_sources(vec by_value) {
    return (for_both_lanes(by_value) << 1) - UPPER_LANES;
}

/* A first pass finds what the lower half carries into the upper one. */
INLINE void split_mix(const field *S, fe *r, const fe *a, const fe *b, const lane_mix *how,
                      size_t h) {
    mix_vectors m = expand_mix(how);
    m = (mix_vectors){split_sources(m.first), split_sources(m.second), for_both_lanes(m.used),
                      for_both_lanes(m.minus)};
    vec columns[LARGEST_HALF], carry = v_all(0);
    UNROLL
    for (size_t j = 0; j < h; j++) {
        columns[j] = mix_column(&m, ((const vec *)a)[j], ((const vec *)b)[j],
                                ((const vec *)split_constants_of(S)->twice_p)[j]);
        carry = v_carry(columns[j] + carry);
    }
    carry = lower_to_upper(carry);
    UNROLL
    for (size_t j = 0; j < h; j++) {
        ((vec *)r)[j] = (columns[j] + carry) & RADIX_MASK;
        carry = v_carry(columns[j] + carry);
    }
}

INLINE void split_gather(fe *r, const fe *const *values, size_t count, size_t h) {
    UNROLL
    for (size_t j = 0; j < h; j++) {
        vec lower = v_all(0), upper = v_all(0);
        for (size_t i = 0; i < count; i++) {
            lower = v_fill(lower, 2 * i, values[i][j]);
            upper = v_fill(upper, 2 * i, values[i][j + h]);
        }
        ((vec *)r)[j] = (lower & ~UPPER_LANES) | (upper & UPPER_LANES);
    }
}

INLINE void split_scatter(fe *const *values, const fe *a, size_t count, size_t h) {
    for (size_t i = 0; i < count; i++) {
        fe *value = values[i];
        UNROLL
        for (size_t j = 0; j < h; j++) {
            value[j] = a[MAX_LANES * j + 2 * i];
            value[j + h] = a[MAX_LANES * j + 2 * i + 1];
        }
    }
}

#endif
