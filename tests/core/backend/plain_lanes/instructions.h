/* The vector operations in plain C. vector.h says what each does. */
#pragma once

#undef SPECIALISED
#define SPECIALISED 0
#undef UNROLL
#define UNROLL

#define v_permute_any v_permute_in_c
#define v_permute_one(a, from) v_permute_in_c(a, a, from)
#define v_from_any_map v_from_map_in_c

/* Forced inlining would make plain C much slower to compile, and no faster to run. */
#undef INLINE
#define INLINE static inline

INLINE vec v_add_low(vec sum, vec a, vec b) {
#pragma GCC unroll 8
    for (int i = 0; i < VECTOR_LANES; i++)
        sum[i] += SPLIT ? a[i] * b[i] & RADIX_MASK : (a[i] & UINT32_MAX) * (b[i] & UINT32_MAX);
    return sum;
}

INLINE vec v_add_high(vec sum, vec a, vec b) {
#pragma GCC unroll 8
    for (int i = 0; i < VECTOR_LANES * SPLIT; i++)
        sum[i] += (limb)((double_limb)(a[i] << (LIMB_BITS - RADIX_BITS)) * (b[i] & RADIX_MASK) >>
                         LIMB_BITS);
    return sum;
}

INLINE vec v_lowers(vec a, vec b) {
    for (int i = 0; i < VECTOR_LANES; i += 2)
        a[i + 1] = b[i];
    return a;
}

INLINE vec v_uppers(vec a, vec b) {
    for (int i = 0; i < VECTOR_LANES; i += 2)
        b[i] = a[i + 1];
    return b;
}

INLINE vec v_lower_carries(vec a) {
    return v_lowers(a >> RADIX_BITS, v_all(0));
}

INLINE vec v_fill(vec a, size_t first, limb value) {
    for (size_t i = first; i < VECTOR_LANES; i++)
        a[i] = value;
    return a;
}

#define v_shift_in(a, below, count) v_permute_in_c(below, a, LANE_NUMBERS + 8 - (count))

INLINE unsigned v_greater(vec a, vec b) {
    unsigned lanes = 0;
    for (int i = 0; i < VECTOR_LANES; i++)
        lanes |= (unsigned)((b[i] - a[i]) >> 63) << i;
    return lanes;
}

INLINE vec v_subtract_where(unsigned lanes, vec a, vec b) {
    for (int i = 0; i < VECTOR_LANES; i++)
        a[i] -= b[i] & ct_from_bit(lanes >> i & 1);
    return a;
}
