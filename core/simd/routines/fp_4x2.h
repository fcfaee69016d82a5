/* Fp in the 4x2-way layout: values of 2h or 2h - 1 limbs, each over two lanes. Vector j holds limbs
 * j and j + h of each. A product takes half the instructions of an 8x1-way one, which shortens a
 * serial chain that cannot fill the lanes. The products here are unrolled, for 10 and 20 limbs;
 * rows.h has the others. */
#pragma once

#include "fp_8x1.h"

enum { SHORT_HALF = 5, LONG_HALF = 10, LARGEST_HALF = LONGEST_ROW(REGISTERS) };

#define UPPER_LANES (-(LANE_NUMBERS & 1))

INLINE const constants_4x2 *constants_of(const lane_field *L) {
    return &L->for_4x2[VECTOR_LANES < 8];
}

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

/* Clears column 0 as reduce_column does. */
INLINE void reduce_column_4x2(const lane_field *L, vec *t, size_t h) {
    const vec *p = (const vec *)constants_of(L)->p;
    const vec q = both_lower(quotient_of(L, t[0]));
    t[1] += v_lower_carries(cleared(t[0], q, p[0]));
    t[1] = v_add_low(t[1], q, p[1]) + v_add_high(v_all(0), q, p[0]);
    t[2] = v_add_high(t[2], q, p[1]);
    add_row(t + 2, p + 2, q, h - 2);
    t[h] += upper_to_lower(v_add_low(t[0], q, p[0]));
}

/* The same by the multiple of p that is -1 mod B (Orup), so that the factor is the column itself
 * and a third of the wait is gone. That multiple is a limb longer, so this may not be one of the
 * last two columns. */
INLINE void shift_column_4x2(const lane_field *L, vec *t, size_t h) {
    const vec *shifted = (const vec *)constants_of(L)->shifted;
    const vec q = both_lower(v_factor(t[0]));
    t[h] += upper_to_lower(t[0]);
    t[1] += v_add_low(v_lower_carries(t[0]), q, shifted[0]);
    t[2] = v_add_high(t[2], q, shifted[0]);
    add_row(t + 2, shifted + 1, q, h - 1);
}

INLINE void reduce_4x2(const lane_field *L, vec *t, size_t column, size_t h) {
    if (column + 2 < 2 * h)
        shift_column_4x2(L, t + column, h);
    else
        reduce_column_4x2(L, t + column, h);
}

INLINE vec limb_4x2(const vec *b, size_t i, size_t h) {
    return i < h ? both_lower(b[i]) : both_upper(b[i - h]);
}

/* For SHORT_HALF vectors, whose rows have the factors f. The rows and the reduction have columns of
 * their own, which meet just before one is cleared, so that neither waits for the other's
 * additions. */
INLINE void mul_short_4x2(const lane_field *L, fe *r, const fe *x, const vec *f) {
    enum { H = SHORT_HALF, LAG = 2 };
    vec rows[3 * H], t[3 * H];
    clear(rows, 3 * (size_t)H);
    clear(t, 3 * (size_t)H);
    UNROLL
    for (size_t i = 0; i < 3 * (size_t)H; i++) {
        if (i < 2 * (size_t)H) {
            add_row(rows + i, (const vec *)x, f[i], H);
            t[i] += rows[i];
        }
        if (i >= LAG && i - LAG < 2 * (size_t)H)
            reduce_4x2(L, t, i - LAG, H);
    }
    UNROLL
    for (size_t j = 0; j < H; j++)
        ((vec *)r)[j] = t[2 * (size_t)H + j] + rows[2 * (size_t)H + j];
}

/* Wider ones have no registers for that. Their reduction follows SHORT_HALF rows behind instead. */
INLINE void mul_4x2(const lane_field *L, fe *r, const fe *x, const fe *y, size_t h) {
    const vec *a = (const vec *)x, *b = (const vec *)y;
    vec t[3 * LONG_HALF];
    if (h == SHORT_HALF) {
        UNROLL
        for (size_t i = 0; i < 2 * h; i++)
            t[i] = limb_4x2(b, i, h);
        mul_short_4x2(L, r, x, t);
        return;
    }
    clear(t, 3 * h);
    UNROLL
    for (size_t i = 0; i < 2 * h + SHORT_HALF; i++) {
        if (i < 2 * h)
            add_row(t + i, a, limb_4x2(b, i, h), h);
        if (i >= SHORT_HALF)
            reduce_4x2(L, t, i - SHORT_HALF, h);
    }
    store_columns(r, t + 2 * h, h, false);
}

/* The rows of each half are those of a square. One lane so squares that half, and the other gets
 * one of the two triangles that make up twice the halves' product. */
INLINE void sqr_4x2(const lane_field *L, fe *r, const fe *x, size_t h) {
    const vec *a = (const vec *)x;
    vec t[3 * LONG_HALF + 1], f[2 * LONG_HALF];
    clear(t, 3 * h + 1);
    UNROLL
    for (size_t i = 0; i < 2 * h; i++)
        f[i] = limb_4x2(a, i, h);
    add_above_diagonal(t, a, f, h);
    add_above_diagonal(t + h, a, f + h, h);
    double_columns(t, 3 * h);
    add_diagonal(t, a, f, h);
    add_diagonal(t + h, a, f + h, h);
    UNROLL
    for (size_t i = 0; i < 2 * h; i++)
        reduce_4x2(L, t, i, h);
    store_columns(r, t + 2 * h, h, false);
}

/* From a map of values to one of their lanes. */
INLINE vec for_both_lanes(vec by_value) {
    return v_permute(by_value, by_value, LANE_NUMBERS >> 1);
}

INLINE vec sources_4x2(vec by_value) {
    return (for_both_lanes(by_value) << 1) - UPPER_LANES;
}

INLINE mix_vectors expand_mix_4x2(const lane_mix *how) {
    const mix_vectors m = expand_mix(how, VECTOR_LANES / 2);
    return (mix_vectors){sources_4x2(m.first),
                         sources_4x2(m.second),
                         for_both_lanes(m.used),
                         for_both_lanes(m.minus),
                         m.in_place,
                         m.alone};
}

/* A first pass finds what the lower half carries into the upper one.
 *
 * A *factor* is a mix that only products read. Its limbs keep their carries in the bits that a
 * product ignores. It is followed by h vectors from the first pass, whose lower lanes have the same
 * limbs sooner. */
INLINE void mix_4x2(const lane_field *L, fe *r, const fe *a, const fe *b, const lane_mix *how,
                    size_t h, bool factor) {
    const mix_vectors m = expand_mix_4x2(how);
    vec columns[LARGEST_HALF], carry = v_all(0);
    UNROLL
    for (size_t j = 0; j < h; j++) {
        columns[j] = mix_column(&m, ((const vec *)a)[j], ((const vec *)b)[j],
                                ((const vec *)constants_of(L)->lifted)[j]);
        if (factor)
            ((vec *)r)[h + j] = columns[j] + carry;
        carry = (columns[j] + carry) >> RADIX_BITS;
    }
    carry = lower_to_upper(carry);
    UNROLL
    for (size_t j = 0; j < h; j++) {
        ((vec *)r)[j] = (columns[j] + carry) & (factor ? ~(limb)0 : RADIX_MASK);
        carry = (columns[j] + carry) >> RADIX_BITS;
    }
}

/* x times a factor of SHORT_HALF vectors; or if `from` is not 0, times that shuffle of it and
 * `other`. The rows of the lower half can begin while the upper half still carries. */
INLINE void mul_by_factor(const lane_field *L, fe *r, const fe *x, const fe *factor,
                          const fe *other, lane_map from) {
    const vec *late = (const vec *)factor, *early = late + SHORT_HALF;
    const vec sources = sources_4x2(v_from_map(from));
    vec f[2 * SHORT_HALF];
    UNROLL
    for (size_t j = 0; j < SHORT_HALF; j++) {
        const vec second = other ? ((const vec *)other)[j] : v_all(0);
        f[j] = from ? v_permute(early[j], second, sources & ~(limb)1) : both_lower(early[j]);
        f[SHORT_HALF + j] = from ? v_permute(late[j], second, sources | 1) : both_upper(late[j]);
    }
    mul_short_4x2(L, r, x, f);
}

/* These two take the number of limbs. */
INLINE void gather_4x2(fe *r, const fe *const *values, size_t count, size_t n) {
    const size_t h = (n + 1) / 2;
    UNROLL
    for (size_t j = 0; j < h; j++) {
        vec lower = v_all(0), upper = v_all(0);
        for (size_t i = 0; i < count; i++) {
            lower = v_fill(lower, 2 * i, LIMBS_OF(values[i])[j]);
            upper = v_fill(upper, 2 * i, j + h < n ? LIMBS_OF(values[i])[j + h] : 0);
        }
        ((vec *)r)[j] = (lower & ~UPPER_LANES) | (upper & UPPER_LANES);
    }
}

INLINE void scatter_4x2(fe *const *values, const fe *a, size_t count, size_t n) {
    const size_t h = (n + 1) / 2;
    for (size_t i = 0; i < count; i++) {
        limb *value = LIMBS_OF(values[i]);
        UNROLL
        for (size_t j = 0; j < h; j++) {
            value[j] = LIMBS_OF(a)[VECTOR_LANES * j + 2 * i];
            if (j + h < n)
                value[j + h] = LIMBS_OF(a)[VECTOR_LANES * j + 2 * i + 1];
        }
    }
}
