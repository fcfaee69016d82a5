/* The vector operations of core/simd/routines, in AVX-512F. Only vector.h includes this. */
#pragma once

#include "avx512.h"

INLINE vec v_add_low(vec sum, vec a, vec b) {
#ifdef __clang__
    return sum + (vec)_mm512_mul_epu32((__m512i)a, (__m512i)b);
#else /* whose intrinsic never takes an operand from memory, and which spills early products */
    vec product, r;
    __asm__("vpmuludq %3, %2, %1; vpaddq %1, %4, %0"
            : "=v"(r), "=&v"(product)
            : "%v"(b), "vm"(a), "v"(sum));
    return r;
#endif
}

INLINE vec v_add_high(vec sum, vec a, vec b) {
    return (void)a, (void)b, sum;
}
