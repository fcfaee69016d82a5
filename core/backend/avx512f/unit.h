/* AVX-512F. With 29-bit limbs the columns of a 1024-bit product would overflow.
 * See core/simd/vector_unit.h. */
#pragma once

#define BACKEND_LANES 8
#define RADIX_BITS 28
#define REGISTERS 32
