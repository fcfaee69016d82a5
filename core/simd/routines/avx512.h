/* The operations of vector.h that are not products, for the back ends on AVX-512. */
#pragma once

#if VECTOR_LANES == 8
#define NATIVE __m512i
#define INTRINSIC(name) _mm512_##name
#else
#define NATIVE __m256i
#define INTRINSIC(name) _mm256_##name
#endif

#include <immintrin.h>

INLINE vec v_lowers(vec a, vec b) {
    return (vec)INTRINSIC(unpacklo_epi64)((NATIVE)a, (NATIVE)b);
}

INLINE vec v_uppers(vec a, vec b) {
    return (vec)INTRINSIC(unpackhi_epi64)((NATIVE)a, (NATIVE)b);
}

INLINE vec v_lower_carries(vec a) {
    return (vec)INTRINSIC(maskz_srli_epi64)(0x55, (NATIVE)a, RADIX_BITS);
}

INLINE vec v_from_any_map(lane_map map) {
    return (vec)INTRINSIC(cvtepi8_epi64)(_mm_cvtsi64_si128((long long)map));
}

INLINE vec v_fill(vec a, size_t first, limb value) {
    return (vec)INTRINSIC(mask_set1_epi64)((NATIVE)a, (__mmask8)(0xff << first), (long long)value);
}

INLINE vec v_permute_any(vec a, vec b, vec from) {
#ifdef CT_MEMORY_SANITIZER /* which would not move a secret's mark along with the instruction */
    return v_permute_in_c(a, b, from);
#else
    return (vec)INTRINSIC(permutex2var_epi64)((NATIVE)a, (NATIVE)from, (NATIVE)b);
#endif
}

INLINE vec v_permute_one(vec a, vec from) {
    return v_permute_any(a, a, from);
}

#if VECTOR_LANES == 8

/* The lanes of a move up by `count`, a constant from 1 to 7, and the top ones of `below` follow. */
#ifdef CT_MEMORY_SANITIZER
#define v_shift_in(a, below, count) v_permute_in_c(below, a, LANE_NUMBERS + 8 - (count))
#else
#define v_shift_in(a, below, count)                                                                \
    ((vec)_mm512_alignr_epi64((NATIVE)(a), (NATIVE)(below), 8 - (count)))
#endif

/* A bit for each lane in which a is greater. */
INLINE unsigned v_greater(vec a, vec b) {
    return _mm512_cmpgt_epu64_mask((NATIVE)a, (NATIVE)b);
}

/* a, less b in the lanes that have a bit. */
INLINE vec v_subtract_where(unsigned lanes, vec a, vec b) {
    return (vec)_mm512_mask_sub_epi64((NATIVE)a, (__mmask8)lanes, (NATIVE)a, (NATIVE)b);
}

#endif
