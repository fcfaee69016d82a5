/* Fp in the 1x8-way layout: one value at a time, with limb j in lane j mod 8 of vector j / 8. To
 * the code above it has one lane, as a scalar back end has. A wide value fills several vectors by
 * itself, so this costs little more work than eight values at once, and no lane is ever idle.
 *
 * Values are in Montgomery form with R = 2^(52 n) >= 32p. Limbs are below 2^52, and zeros pad them
 * to whole vectors. A tight value is below 2p and a loose one below 4p.
 *
 * The reduction has no serial steps. With m the low d limbs of -1/p, (m p + 1) / 2^(52 d) is
 * 2^(-52 d) mod p, so a product's low limbs are each multiplied by such a row of a table. */
#pragma once

#include "field.h"
#include "radix.h"

enum {
    LIMBS_1X8 = 8,  /* in a vector */
    RADIX_1X8 = 52, /* bits in a limb */
    SPARE_BITS_1X8 = 5,
    MAX_VECTORS_1X8 = (MAX_PRIME_BITS + SPARE_BITS_1X8 - 1) / (LIMBS_1X8 * RADIX_1X8) + 2,
    LARGEST_TILE_1X8 = 7,
    FEWEST_VECTORS_1X8 = 3, /* in a value, and in the part of a row that is not zero */
    SUMMARY_BITS = 40,
};

/* The lists are aligned, and have F.words limbs unless their comments say otherwise. */
typedef struct field_1x8 {
    field F;
    size_t n, vectors; /* the limbs, and the vectors that they need */
    size_t dot_limit;  /* the terms that one reduction can take */

    /* Row i is for d = row_count - i. Two more follow: -(p + 1), and that times 2^52. All leave out
     * their first zero_vectors vectors, and the padding. */
    const limb *rows;
    size_t row_count, zero_vectors;
    /* For each row, with a vector of zeros after them: the top two limbs of its m. */
    const limb *fractions[2];

    const limb *p, *twice_p, *r_squared;
    const limb *minus_p; /* mod 2^(52 F.words) */
    /* A value's summary is its top: p's has SUMMARY_BITS bits, if p has. */
    size_t summary_limb;
    unsigned summary_shift;
    limb summary_of_p;
} field_1x8;

/* What a back end gets by compiling core/simd/routines for its instructions: it sets the field's
 * arithmetic. */
typedef void code_1x8(field *F);

size_t limbs_1x8(size_t bits); /* n */
size_t vectors_1x8(size_t bits);

/* Products take their factors in tiles of so many vectors, and an element is padded to whole ones.
 */
size_t tile_1x8(size_t bits);
size_t words_1x8(size_t bits);
size_t zero_vectors_1x8(size_t bits, size_t two_power);

/* The bytes of a field_1x8 with its constants. */
size_t field_1x8_size(size_t bits);

/* `room` is that many bytes of zeros, aligned. */
const field *field_init_1x8(void *room, code_1x8 *code, const limb *p, size_t bits);
