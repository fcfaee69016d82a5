/* Integers in limbs of fewer than 64 bits, as vector instructions multiply them. */
#pragma once

#include "field.h"

static inline limb radix_mask(unsigned radix_bits) {
    return UINT64_MAX >> (LIMB_BITS - radix_bits);
}

/* Writes n limbs of `bits` bits, from a_limbs limbs of a_bits bits. */
void change_radix(limb *r, size_t n, unsigned bits, const limb *a, size_t a_limbs, unsigned a_bits);

/* A field's `load` and `store`, for single values of F->words limbs in Montgomery form. */
void radix_load(const field *F, unsigned radix_bits, fe *r, const limb *plain,
                const limb *r_squared);
void radix_store(const field *F, unsigned radix_bits, limb *plain, const fe *a);

/* A field's `is_zero` and `is_within`, where limb j of instance i is at j * instances + i. A tight
 * value is below 2p and a loose one below 4p. */
instance_mask radix_is_zero(const field *F, const fe *a, const limb *p);
ct_mask radix_is_within(const field *F, unsigned radix_bits, const fe *a, fe_range range,
                        const limb *twice_p);
