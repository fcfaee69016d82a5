/* The index system (I, J, K) of an isogeny of odd degree l.
 *
 * With b = blocks * block_size, square-root Velu splits the kernel's (l - 1)/2 x-coordinates into
 *
 *     I + J and I - J,  for I = {2b (2i + 1) : i < rows} and J = {2j + 1 : j < b},
 *
 * and the rest K = {2, 4, ...}. J is cut into blocks, each with its own polynomial E_J. Velu's
 * formulas are the case of no rows, with K = {1, 2, ...}.
 *
 * An index system may hide its degree among several, as CTIDH's Matryoshka isogenies do. Then J
 * fits the least of them, and the ends of I and K are masked. K is the same progression for any
 * length of I, so a few more rows can stand for much of it. */
#pragma once

#include "dac.h"

typedef enum resultant_method {
    RESULTANT_NONE,   /* Velu */
    RESULTANT_TREE,   /* a scaled remainder tree over I */
    RESULTANT_MATRIX, /* dot products with the monomials of each row */
} resultant_method;

typedef struct index_system {
    uint32_t degree;
    resultant_method method;
    uint32_t rows, blocks, block_size;
    uint32_t karatsuba_from; /* the shortest polynomials that are split; at least 2 */
    uint32_t lanes;          /* of the field */
    uint32_t least;          /* if not 0, the true degree is a secret from this to `degree` */
    /* No row is masked, and no product for the masked end of K is a dummy; see kernel_table.h. Its
     * table then suits either Montgomery's codomain formula or the others. */
    bool dummy_free, for_montgomery;
    bool winograd;  /* a matrix of blocks of 2 or more takes Winograd's inner products */
    bool no_images; /* the table serves only the codomain, so a matrix has no odd monomials */
    /* E_J is found before the resultants and kept, so that chunks of rows share it. That needs a
     * matrix, whose blocks fill the lanes. */
    bool keeps_E_J;
} index_system;

typedef struct span {
    uint32_t from, to;
} span;

/* Ranges of I, of J's blocks and of K. */
typedef struct index_ranges {
    span rows, blocks, rest;
} index_ranges;

static inline uint32_t span_size(span s) {
    return s.to - s.from;
}

static inline uint32_t ceil_div(uint32_t a, uint32_t b) {
    return (a + b - 1) / b;
}

/* Degrees 2 and 4 have formulas of their own, and an empty table. */
static inline bool degree_is_even(const index_system *ijk) {
    return ijk->degree % 2 == 0;
}

/* The x-coordinates that a row stands for. */
static inline uint32_t row_span(const index_system *ijk) {
    return 2 * ijk->blocks * ijk->block_size;
}

/* The rows that every candidate for a secret degree has. The others are masked, and may be
 * (0 : 0), so only a matrix can have them. */
static inline uint32_t sure_rows(const index_system *ijk) {
    return ijk->least > 0 && ijk->rows > 0 ? MIN(ijk->rows, ijk->least / 2 / row_span(ijk))
                                           : ijk->rows;
}

/* The size of K. A degree that lacks a row leaves less than that row to it. */
static inline uint32_t rest_size(const index_system *ijk) {
    if (degree_is_even(ijk))
        return 0;
    const uint32_t of_largest = ijk->degree / 2 - ijk->rows * row_span(ijk);
    return sure_rows(ijk) < ijk->rows ? MAX(of_largest, row_span(ijk) - 1) : of_largest;
}

static inline uint32_t row_monomials(const index_system *ijk) {
    return (2U - ijk->no_images) * ijk->block_size + 1;
}

/* The elements in a row of a matrix, or in E_J: the monomials or coefficients, and then Winograd's
 * corrections for the even ones and for the odd ones. */
static inline uint32_t row_elements(const index_system *ijk) {
    return row_monomials(ijk) + (2U - ijk->no_images) * ijk->winograd;
}

/* Whether that chunk of a point's resultants is the one to cancel an odd surplus factor. */
static inline bool cancels_surplus(const index_system *ijk, const index_ranges *chunk) {
    return ijk->dummy_free && span_size(chunk->rest) > 0 && chunk->rest.to == rest_size(ijk);
}

/* The bits of the degree that are secret. */
static inline uint32_t secret_degree_bits(const index_system *ijk) {
    return ijk->least == 0 ? 0 : (UINT32_MAX >> __builtin_clz(ijk->least ^ ijk->degree)) & ~1U;
}

/* How many of `count` waiting points share the lanes of the next pass; a power of two. It
 * leaves one place idle rather than take a further pass, unless passes are long and the blocks fill
 * them at any width. */
uint32_t points_per_pass(const index_system *ijk, size_t count);

/* Chunk `index` of `parts` of a resultant: a rectangle of I x J, and a range of K. */
index_ranges resultant_chunk_ranges(const index_system *ijk, uint32_t index, uint32_t parts);

/* Chunk `index` of `parts` of the kernel's table, about equal in work. Chunks share no element of
 * the table, and may be empty. */
index_ranges kps_chunk_ranges(const index_system *ijk, uint32_t index, uint32_t parts);
