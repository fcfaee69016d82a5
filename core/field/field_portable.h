/* Fp in plain C, with 64-bit limbs. Elements are in Montgomery form, and always below p. */
#pragma once

#include "field_quadratic.h"

typedef struct scalar_field {
    field fp; /* first, so that its routines find the rest */
    quadratic_field fp2;
    limb one[3 * MAX_LIMBS], r_squared[MAX_LIMBS];
    limb p_plus_one[MAX_LIMBS]; /* for reductions that skip its zero limbs */
    limb fold[MAX_LIMBS];       /* 2^-1024 mod p, which adx sets for its reductions by blocks */
} scalar_field;

/* The zero limbs that p + 1 ends in. With any, -1/p is 1 mod 2^64, and a reduction's quotients are
 * the low limbs themselves. */
static inline size_t zero_limbs_of(const modulus *mod) {
    return mod->two_power / LIMB_BITS;
}

/* Starts S->fp on at least modulus_limbs_for(bits) limbs. It lacks only its curve routines. A
 * faster back end on 64-bit limbs then replaces the arithmetic. */
void field_init_portable(scalar_field *S, const limb *p, size_t bits, size_t limbs);

/* Whether this many limbs have unrolled routines of their own. */
bool field_portable_unrolls(size_t limbs);

/* The quotient by p of t[0 .. n], Montgomery's reduction of a dot product. It is estimated from the
 * top 64 bits, and is exact or one short for fewer than 2^30 terms. */
static inline limb scalar_quotient(const modulus *mod, const limb *t, size_t n) {
    if (n == 0)
        __builtin_unreachable();
    const limb top = t[n] << 32 | t[n - 1] >> 32;
    return limb_mul_high(top, mod->reciprocal);
}
