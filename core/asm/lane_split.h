/* The kernels of the split table: four values of 2h limbs, each over two lanes. Vector j holds
 * limbs j and j + h of each. A product takes half the instructions of a wide one, which shortens a
 * serial chain that cannot fill eight lanes. */
#ifndef ISOMT_LANE_SPLIT_H
#define ISOMT_LANE_SPLIT_H

#include "lane_wide.h"

enum { LARGEST_HALF = 10 };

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

/* A constant of this table is stored as h vectors. */
INLINE const vec *split_constant(const field *S, int which) {
    return (const vec *)S->constants[which];
}

/* Both lanes sum the rows of their own half, so an upper lane's column k is the whole product's
 * column k + h. It joins the lower lanes when the reduction gets there. */
INLINE void split_mul_raw(const field *S, fe *r, const fe *x, const fe *y, size_t h) {
    const vec *a = (const vec *)x, *b = (const vec *)y, *p = split_constant(S, LANE_P);
    vec t[3 * LARGEST_HALF];
    clear(t, 3 * h);
    UNROLL
    for (size_t i = 0; i < h; i++)
        add_row(t + i, a, both_lower(b[i]), h);
    UNROLL
    for (size_t i = 0; i < 2 * h; i++) {
        const vec q = both_lower(v_add_low(v_all(0), t[i], v_all(S->mod.neg_inverse)));
        t[i + 1] += ((t[i] + RADIX_MASK) >> RADIX_BITS) & ~UPPER_LANES;
        t[i + 1] = v_add_low(t[i + 1], q, p[1]) + v_add_high(v_all(0), q, p[0]);
        t[i + 2] = v_add_high(t[i + 2], q, p[1]);
        add_row(t + i + 2, p + 2, q, h - 2);
        t[i + h] += upper_to_lower(v_add_low(t[i], q, p[0]));
        if (i < h)
            add_row(t + i + h, a, both_upper(b[i]), h);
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
                                split_constant(S, LANE_TWICE_P)[j]);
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
