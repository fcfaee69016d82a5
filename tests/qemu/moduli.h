/* Fields of any width, on odd moduli that need not be prime, and carry-heavy values for them. */
#pragma once

#include "test_backends.h"

typedef struct modulus_shape {
    size_t limbs;
    unsigned top_bits; /* in its top limb: below 64 */
    size_t zeros;      /* the zero limbs that p + 1 ends in: fewer than `limbs` */
} modulus_shape;

/* The field lasts until the next call. */
const field *open_shape(const backend *which, modulus_shape shape, unsigned degree,
                        uint64_t *random);

/* Kinds 0 to 2 are the integers p - 1, 0 and 1. Later ones are mostly made of extreme limbs. */
enum { EXTREME_KINDS = 3 };
void draw_element(const field *F, fe *r, unsigned kind, uint64_t *random);
