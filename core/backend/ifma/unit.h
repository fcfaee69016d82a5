/* AVX-512 IFMA. See core/simd/vector_unit.h. */
#pragma once

#define BACKEND_LANES 8
#define RADIX_BITS 52
#define REGISTERS 32
