/* The vector operations of core/simd/routines, in AVX-512 IFMA. Only vector.h includes this. */
#pragma once

#include "avx512.h"

INLINE vec v_add_low(vec sum, vec a, vec b) {
    return (vec)INTRINSIC(madd52lo_epu64)((NATIVE)sum, (NATIVE)a, (NATIVE)b);
}

INLINE vec v_add_high(vec sum, vec a, vec b) {
    return (vec)INTRINSIC(madd52hi_epu64)((NATIVE)sum, (NATIVE)a, (NATIVE)b);
}
