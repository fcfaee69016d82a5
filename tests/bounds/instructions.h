/* The operations of vector.h, on words that may name nodes of a trace; see lanes.h. */
#pragma once

#include "operations.h"

#undef UNROLL
#define UNROLL
#undef INLINE
#define INLINE static inline
#define __builtin_constant_p(x) seems_constant
#define memset start_columns

#define v_permute_any v_permute_in_c
#define v_permute_one(a, from) v_permute_in_c(a, a, from)
#define v_shift_in(a, below, count) v_permute_in_c(below, a, LANE_NUMBERS + 8 - (count))

/* The vector whose lane i is `value`. */
#define EACH_LANE(value)                                                                           \
    limb lanes[VECTOR_LANES] __attribute__((aligned(sizeof(vec))));                                \
    for (int i = 0; i < VECTOR_LANES; i++)                                                         \
        lanes[i] = (value);                                                                        \
    return *(vec *)lanes

INLINE vec v_add_low(vec sum, vec a, vec b) {
    EACH_LANE((SPLIT ? lane_add_low : lane_add_whole)(sum[i], a[i], b[i]));
}

INLINE vec v_add_high(vec sum, vec a, vec b) {
    EACH_LANE(SPLIT ? lane_add_high(sum[i], a[i], b[i]) : sum[i]);
}

INLINE vec v_from_any_map(lane_map map) {
    EACH_LANE((limb)(int8_t)(map >> 8 * i));
}

INLINE vec v_lowers(vec a, vec b) {
    EACH_LANE(i % 2 ? b[i - 1] : a[i]);
}

INLINE vec v_uppers(vec a, vec b) {
    EACH_LANE(i % 2 ? b[i] : a[i + 1]);
}

INLINE vec v_lower_carries(vec a) {
    EACH_LANE(i % 2 ? 0 : a[i] >> RADIX_BITS);
}

INLINE vec v_fill(vec a, size_t first, limb value) {
    EACH_LANE((size_t)i < first ? a[i] : value);
}

INLINE vec v_subtract_where(unsigned chosen, vec a, vec b) {
    EACH_LANE(chosen >> i & 1 ? a[i] - b[i] : a[i]);
}

INLINE unsigned v_greater(vec a, vec b) {
    unsigned lanes = 0;
    for (int i = 0; i < VECTOR_LANES; i++)
        lanes |= (unsigned)lane_greater(a[i], b[i]) << i;
    return lanes;
}
