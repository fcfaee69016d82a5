/* Fp in the 8x1-way layout: a value of n limbs in each lane, with vector j holding limb j of each.
 * Bodies take the width as an argument. The products here are for the few widths that are unrolled
 * whole; rows.h and wide.h have the others.
 *
 * A sum of products is kept as columns that have not carried. Each product adds at most n limb
 * products to a column, and so does the reduction. */
#pragma once

#include "vector.h"

/* A second operand: vectors, or one lane of them in all lanes. */
typedef struct operand {
    const limb *limbs;
    bool one_lane;
} operand;

INLINE vec limb_of(operand b, size_t j) {
    return b.one_lane ? v_all(b.limbs[VECTOR_LANES * j]) : ((const vec *)b.limbs)[j];
}

INLINE void clear(vec *t, size_t count) {
    UNROLL
    for (size_t k = 0; k < count; k++)
        t[k] = v_all(0);
}

/* t += a * factor. */
INLINE void add_row(vec *t, const vec *a, vec factor, size_t n) {
    UNROLL
    for (size_t j = 0; j < n; j++) {
        t[j] = v_add_low(t[j], a[j], factor);
        t[j + 1] = v_add_high(t[j + 1], a[j], factor);
    }
}

/* Montgomery's quotient: the multiple of p that clears a column. */
INLINE vec quotient_of(const lane_field *L, vec column) {
    return v_factor(v_add_low(v_all(0), column, v_all(L->vector.mod.neg_inverse)));
}

/* This carries what the column does once it is cleared. With split products that is known without
 * waiting for the quotient: the column is rounded up. */
INLINE vec cleared(vec column, vec q, vec p0) {
    return SPLIT ? column + RADIX_MASK : v_add_low(column, q, p0);
}

/* Adds the multiple of p that clears column 0. */
INLINE void reduce_column(const lane_field *L, vec *t, size_t n) {
    const limb *p = L->p;
    const vec q = quotient_of(L, t[0]);
    t[1] += cleared(t[0], q, v_all(p[0])) >> RADIX_BITS;
    t[1] = v_add_high(t[1], q, v_all(p[0]));
    UNROLL
    for (size_t j = 1; j < n; j++) {
        t[j] = v_add_low(t[j], q, v_all(p[j]));
        t[j + 1] = v_add_high(t[j + 1], q, v_all(p[j]));
    }
}

/* t += a b, over 2n columns. */
INLINE void add_product_of(vec *t, const vec *a, operand b, size_t n) {
    UNROLL
    for (size_t i = 0; i < n; i++)
        add_row(t + i, a, limb_of(b, i), n);
}

/* Montgomery's reduction: leaves t / R mod p in the upper n columns. */
INLINE void reduce(const lane_field *L, vec *t, size_t n) {
    UNROLL
    for (size_t i = 0; i < n; i++)
        reduce_column(L, t + i, n);
}

/* Stores columns as they are, or carried into limbs. */
INLINE void store_columns(fe *r, const vec *t, size_t n, bool carried) {
    vec carry = v_all(0);
    UNROLL
    for (size_t j = 0; j < n; j++) {
        const vec column = t[j] + carry;
        carry = carried ? column >> RADIX_BITS : carry;
        ((vec *)r)[j] = carried ? column & RADIX_MASK : column;
    }
}

/* Operands below 4p give a result below 16 p^2 / R + p <= 2p. Each row is reduced at once, so that
 * the next row fills the reduction's waits. */
INLINE void mul_8x1(const lane_field *L, fe *r, const fe *a, const fe *b, size_t n, bool carried) {
    vec t[2 * LARGEST_UNROLLED];
    clear(t, 2 * n);
    UNROLL
    for (size_t i = 0; i < n; i++) {
        add_row(t + i, (const vec *)a, ((const vec *)b)[i], n);
        reduce_column(L, t + i, n);
    }
    store_columns(r, t + n, n, carried);
}

/* The two parts of a square, whose rows have the factors f. Each product of different limbs is
 * taken once; the caller doubles those, and then adds the rest. */
INLINE void add_above_diagonal(vec *t, const vec *a, const vec *f, size_t n) {
    UNROLL
    for (size_t i = 0; i < n; i++)
        add_row(t + 2 * i + 1, a + i + 1, f[i], n - i - 1);
}

INLINE void double_columns(vec *t, size_t count) {
    UNROLL
    for (size_t k = 0; k < count; k++)
        t[k] += t[k];
}

INLINE void add_diagonal(vec *t, const vec *a, const vec *f, size_t n) {
    UNROLL
    for (size_t i = 0; i < n; i++)
        add_row(t + 2 * i, a + i, f[i], 1);
}

INLINE void sqr_8x1(const lane_field *L, fe *r, const fe *x, size_t n) {
    const vec *a = (const vec *)x;
    vec t[2 * LARGEST_UNROLLED];
    clear(t, 2 * n);
    add_above_diagonal(t, a, a, n);
    double_columns(t, 2 * n);
    add_diagonal(t, a, a, n);
    reduce(L, t, n);
    store_columns(r, t + n, n, true);
}

/* At most L->dot_limit terms. */
INLINE void dot_8x1(const lane_field *L, fe *r, const fe *a, ptrdiff_t a_step, operand b,
                    ptrdiff_t b_step, size_t count, size_t n) {
    vec t[2 * LARGEST_UNROLLED];
    clear(t, 2 * n);
    for (ptrdiff_t k = 0; k < (ptrdiff_t)count; k++)
        add_product_of(t, (const vec *)(a + k * a_step),
                       (operand){b.limbs + k * b_step, b.one_lane}, n);
    reduce(L, t, n);
    store_columns(r, t + n, n, true);
}

/* a + b, less 2p unless that is negative; or a - b, plus 2p if it is. Both candidates carry side by
 * side. What is subtracted is added as its complement, since AVX2 cannot shift a negative carry. */
INLINE void add_8x1(const lane_field *L, fe *r, const fe *x, const fe *y, size_t n, bool subtract) {
    const vec *a = (const vec *)x, *b = (const vec *)y;
    vec low[MAX_RADIX_LIMBS], high[MAX_RADIX_LIMBS];
    vec low_carry = v_all(1), high_carry = v_all(subtract);
    UNROLL
    for (size_t j = 0; j < n; j++) {
        const vec plain = a[j] + (subtract ? b[j] ^ RADIX_MASK : b[j]);
        low[j] = (subtract ? plain : plain + L->twice_p_complement[j]) + low_carry;
        high[j] = (subtract ? plain + L->twice_p[j] : plain) + high_carry;
        low_carry = low[j] >> RADIX_BITS;
        high_carry = high[j] >> RADIX_BITS;
    }
    const vec negative = low_carry - 1;
    UNROLL
    for (size_t j = 0; j < n; j++)
        ((vec *)r)[j] = ((low[j] & ~negative) | (high[j] & negative)) & RADIX_MASK;
}

/* The difference goes `apart` vectors after the sum. */
INLINE void hadamard_8x1(const lane_field *L, fe *r, size_t apart, const fe *x, const fe *y,
                         size_t n) {
    const vec *a = (const vec *)x, *b = (const vec *)y;
    vec sum = v_all(0), difference = v_all(0);
    UNROLL
    for (size_t j = 0; j < n; j++) {
        const vec first = a[j], second = b[j];
        sum = first + second + (sum >> RADIX_BITS);
        difference = first + ~second + L->lifted[j] + (difference >> RADIX_BITS);
        ((vec *)r)[j] = sum & RADIX_MASK;
        ((vec *)r)[apart + j] = difference & RADIX_MASK;
    }
}

/* A lane_mix, ready for use. The flags say what the compiler can see of a constant one. */
typedef struct mix_vectors {
    vec first, second, used, minus;
    bool in_place, alone; /* each lane's `first` is itself; none has a `second` */
} mix_vectors;

INLINE mix_vectors expand_mix(const lane_mix *how, unsigned lanes) {
    const lane_map own_lanes = 0x0706050403020100 & (~(lane_map)0 >> 8 * (MAX_LANES - lanes));
    const lane_map first = how->first, used = how->used;
    return (mix_vectors){v_from_map(first),
                         v_from_map(how->second),
                         v_from_map(used),
                         v_from_map(how->minus),
                         __builtin_constant_p(first) && first == own_lanes,
                         __builtin_constant_p(used) && used == 0};
}

/* One column of a mix. The last limb's carry is to be dropped. */
INLINE vec mix_column(const mix_vectors *m, vec a, vec b, vec lifted) {
    const vec first = m->in_place ? a : v_permute(a, b, m->first);
    return m->alone
               ? first
               : first + (lifted & m->minus) + ((v_permute(a, b, m->second) & m->used) ^ m->minus);
}

INLINE void mix_and_carry(const lane_field *L, fe *r, const fe *a, const fe *b, mix_vectors m,
                          size_t n) {
    vec column = v_all(0);
    UNROLL
    for (size_t j = 0; j < n; j++) {
        column = mix_column(&m, ((const vec *)a)[j], ((const vec *)b)[j], v_all(L->lifted[j])) +
                 (column >> RADIX_BITS);
        ((vec *)r)[j] = column & RADIX_MASK;
    }
}

INLINE void permute_vectors(fe *r, const fe *a, const fe *b, vec from, size_t count) {
    UNROLL
    for (size_t j = 0; j < count; j++)
        ((vec *)r)[j] = v_permute(((const vec *)a)[j], ((const vec *)b)[j], from);
}

INLINE void permute_vectors_if(fe *r, ct_mask mask, vec from, size_t count) {
    UNROLL
    for (size_t j = 0; j < count; j++) {
        const vec a = ((const vec *)r)[j];
        ((vec *)r)[j] = a ^ (v_all(mask) & (a ^ v_permute(a, a, from)));
    }
}

INLINE void select_vectors(fe *r, vec mask, const fe *if_true, const fe *if_false, size_t count) {
    UNROLL
    for (size_t j = 0; j < count; j++) {
        const vec a = ((const vec *)if_true)[j], b = ((const vec *)if_false)[j];
        ((vec *)r)[j] = b ^ (mask & (a ^ b));
    }
}

INLINE void swap_vectors(vec mask, fe *a, fe *b, size_t count) {
    UNROLL
    for (size_t j = 0; j < count; j++) {
        const vec change = mask & (((vec *)a)[j] ^ ((vec *)b)[j]);
        ((vec *)a)[j] ^= change;
        ((vec *)b)[j] ^= change;
    }
}

/* A value that repeats the one before it is there already. */
INLINE void gather_8x1(fe *r, const fe *const *values, size_t count, size_t n) {
    vec t[MAX_RADIX_LIMBS];
    UNROLL
    for (size_t j = 0; j < n; j++)
        t[j] = v_all(LIMBS_OF(values[0])[j]);
    for (size_t i = 1; i < count; i++) {
        if (values[i] == values[i - 1])
            continue;
        UNROLL
        for (size_t j = 0; j < n; j++)
            t[j] = v_fill(t[j], i, LIMBS_OF(values[i])[j]);
    }
    store_columns(r, t, n, false);
}

INLINE void scatter_8x1(fe *const *values, const fe *a, size_t count, size_t n) {
    for (size_t i = 0; i < count; i++) {
        limb *value = LIMBS_OF(values[i]);
        UNROLL
        for (size_t j = 0; j < n; j++)
            value[j] = LIMBS_OF(a)[VECTOR_LANES * j + i];
    }
}
