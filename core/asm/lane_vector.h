/* Eight 64-bit lanes. The lane kernels use C's operators on this type, and a few operations that
 * are AVX-512 instructions where the compiler may use those, and plain C where not. */
#ifndef ISOMT_LANE_VECTOR_H
#define ISOMT_LANE_VECTOR_H

#include "field_lanes.h"
#include "lane_wave.h"

/* Elements with lanes are aligned as this is. */
typedef limb vec __attribute__((vector_size(64)));
typedef int64_t signed_vec __attribute__((vector_size(64)));

INLINE vec v_all(limb value) {
    return (vec){value, value, value, value, value, value, value, value};
}

/* What a limb, which may be negative, carries into the next. */
INLINE vec v_carry(vec a) {
    return (vec)((signed_vec)a >> RADIX_BITS);
}

#ifdef __AVX512IFMA__

#include <immintrin.h>

#define UNROLL _Pragma("GCC unroll 32")

/* sum + the low, or the high, 52 bits of the product of the low 52 bits of a and b. */
INLINE vec v_add_low(vec sum, vec a, vec b) {
    return (vec)_mm512_madd52lo_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}

INLINE vec v_add_high(vec sum, vec a, vec b) {
    return (vec)_mm512_madd52hi_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}

/* Lane i is lane from[i] of a followed by b. */
INLINE vec v_permute(vec a, vec b, vec from) {
    return (vec)_mm512_permutex2var_epi64((__m512i)a, (__m512i)from, (__m512i)b);
}

/* In each pair of lanes, a's lower one and then b's; or their upper ones. Quicker than a permute.
 */
INLINE vec v_lowers(vec a, vec b) {
    return (vec)_mm512_unpacklo_epi64((__m512i)a, (__m512i)b);
}

INLINE vec v_uppers(vec a, vec b) {
    return (vec)_mm512_unpackhi_epi64((__m512i)a, (__m512i)b);
}

/* Each byte, sign-extended. */
INLINE vec v_from_map(lane_map map) {
    return (vec)_mm512_cvtepi8_epi64(_mm_cvtsi64_si128((long long)map));
}

/* `value` in the lanes from `first` on. */
INLINE vec v_fill(vec a, size_t first, limb value) {
    return (vec)_mm512_mask_set1_epi64((__m512i)a, (__mmask8)(0xff << first), (long long)value);
}

#else

#define UNROLL

static inline vec add_product(vec sum, vec a, vec b, unsigned shift) {
    for (int i = 0; i < MAX_LANES; i++)
        sum[i] +=
            (limb)((double_limb)(a[i] & RADIX_MASK) * (b[i] & RADIX_MASK) >> shift) & RADIX_MASK;
    return sum;
}

INLINE vec v_add_low(vec sum, vec a, vec b) {
    return add_product(sum, a, b, 0);
}

INLINE vec v_add_high(vec sum, vec a, vec b) {
    return add_product(sum, a, b, RADIX_BITS);
}

INLINE vec v_permute(vec a, vec b, vec from) {
    vec r = a;
    for (int i = 0; i < MAX_LANES; i++)
        r[i] = from[i] < MAX_LANES ? a[from[i]] : b[from[i] - MAX_LANES];
    return r;
}

INLINE vec v_lowers(vec a, vec b) {
    return (vec){a[0], b[0], a[2], b[2], a[4], b[4], a[6], b[6]};
}

INLINE vec v_uppers(vec a, vec b) {
    return (vec){a[1], b[1], a[3], b[3], a[5], b[5], a[7], b[7]};
}

INLINE vec v_from_map(lane_map map) {
    vec r = v_all(0);
    for (int i = 0; i < MAX_LANES; i++)
        r[i] = ((map >> (8 * i) & 0xff) ^ 0x80) - 0x80;
    return r;
}

INLINE vec v_fill(vec a, size_t first, limb value) {
    for (size_t i = first; i < MAX_LANES; i++)
        a[i] = value;
    return a;
}

#endif

#endif
