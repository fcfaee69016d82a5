/* Fp on MUL/UMULH assembly, in the representation of field_portable.h. It runs on every ARMv8-A. */
#pragma once

#include "field_portable.h"

/* The widths that arm64_resident.py holds in registers. Narrower primes are padded. */
enum { ARM64_LEAST_LIMBS = 4, ARM64_RESIDENT_LIMBS = 8 };

/* Of the zero limbs that p + 1 ends in, those that a reduction skips. No strip can be wider than
 * they are, so a few are worth it only in a short prime. */
static inline size_t arm64_skipped_limbs(size_t limbs, size_t zeros) {
    return limbs > ARM64_RESIDENT_LIMBS && (zeros >= 8 || 4 * zeros >= limbs) ? zeros : 0;
}

/* As field_init_portable, for any prime. */
void field_init_arm64(scalar_field *S, const limb *p, size_t bits);

/* Its part for elements that do not fit in registers. */
void field_use_arm64_strips(field *F);
