/* Fp and Fp2 on MULX/ADX assembly, in the representation of field_portable.h. The caller checks the
 * CPU. */
#pragma once

#include "field_portable.h"

/* The widths that are held in registers. Smaller primes are padded. */
enum { ADX_FEWEST_LIMBS = 4, ADX_MOST_RESIDENT_LIMBS = 8 };

/* Whether the reductions of so many limbs skip the zero limbs that p + 1 ends in, from 9 limbs on.
 * With fewer than 5, they would need strips too narrow to be quick, unless one holds all the rest.
 */
static inline bool adx_skips_zero_limbs(size_t limbs, size_t zeros) {
    return zeros >= 5 || (zeros >= 1 && limbs - zeros <= 10);
}

/* As field_init_portable, for any prime. */
void field_init_adx(scalar_field *S, const limb *p, size_t bits);

/* Replaces the arithmetic of an Fp2 whose base is from field_init_adx. A product then takes three
 * products in Fp and two reductions. */
void field_fuse_adx_quadratic(quadratic_field *Q);

/* The part of both for elements of 9 limbs or more, which do not fit in registers. */
void field_use_adx_wide(field *F);
