/* The vector operations of core/simd/routines, in AVX2 and AVX-IFMA. Only vector.h includes this.
 *
 * The two products are assembly, because compilers before GCC 13 have no intrinsics for them. With
 * ENCODING "evex" the tests get the same code for a CPU that has AVX-512 IFMA instead. */
#pragma once

#include <immintrin.h>

#ifndef ENCODING
#define ENCODING "vex"
#endif

#if defined(CT_MEMORY_SANITIZER) /* which cannot see into assembly */
#define MULTIPLY_ADD(half)                                                                         \
    sum = (vec)_mm256_madd52##half##_epu64((__m256i)sum, (__m256i)a, (__m256i)b)
#else
#ifdef __clang__ /* which would spill a register to make it a memory operand */
#define SOURCE "x"
#else
#define SOURCE "xm"
#endif
#define MULTIPLY_ADD(half)                                                                         \
    __asm__("%{" ENCODING "%} vpmadd52" MNEMONIC_##half " %2, %1, %0"                              \
            : "+x"(sum)                                                                            \
            : "%x"(b), SOURCE(a))
#define MNEMONIC_lo "luq"
#define MNEMONIC_hi "huq"
#endif

INLINE vec v_add_low(vec sum, vec a, vec b) {
    MULTIPLY_ADD(lo);
    return sum;
}

INLINE vec v_add_high(vec sum, vec a, vec b) {
    MULTIPLY_ADD(hi);
    return sum;
}

INLINE vec v_lowers(vec a, vec b) {
    return (vec)_mm256_unpacklo_epi64((__m256i)a, (__m256i)b);
}

INLINE vec v_uppers(vec a, vec b) {
    return (vec)_mm256_unpackhi_epi64((__m256i)a, (__m256i)b);
}

INLINE vec v_lower_carries(vec a) {
    return (vec)_mm256_srlv_epi64((__m256i)a, _mm256_set_epi64x(64, RADIX_BITS, 64, RADIX_BITS));
}

INLINE vec v_from_any_map(lane_map map) {
    return (vec)_mm256_cvtepi8_epi64(_mm_cvtsi64_si128((long long)map));
}

INLINE vec v_fill(vec a, size_t first, limb value) {
    const vec kept = (vec)((signed_vec)LANE_NUMBERS < (int64_t)first);
    return (vec)_mm256_blendv_epi8((__m256i)v_all(value), (__m256i)a, (__m256i)kept);
}

/* AVX2 moves only 32-bit lanes by a vector of indices. */
INLINE vec v_permute_one(vec a, vec from) {
#ifdef CT_MEMORY_SANITIZER /* which would not move a secret's mark along with the instruction */
    return v_permute_in_c(a, a, from);
#else
    const vec halves = (from << 1 | from << 33) + ((limb)1 << 32);
    return (vec)_mm256_permutevar8x32_epi32((__m256i)a, (__m256i)halves);
#endif
}

INLINE vec v_permute_any(vec a, vec b, vec from) {
    const vec from_b = (vec)((signed_vec)from >= VECTOR_LANES);
    return (v_permute_one(a, from) & ~from_b) | (v_permute_one(b, from) & from_b);
}
