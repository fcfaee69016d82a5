/* KPS: what the codomain and the images of an isogeny need to know about its kernel.
 *
 * Points are read as (u : v) = (X + Z : X - Z), and the curve as a = A + 2C, d = A - 2C, c = 4C.
 * The table holds elements of the vector field: item i of a list is in lane i mod lanes. */
#pragma once

#include "kps_chunk.h"
#include "point.h"

/* For a point of J, with e = u^2 - v^2 and m = c u^2 + d e. */
enum { QUADRATIC_M, QUADRATIC_M_DE, QUADRATIC_M_AE, QUADRATIC_CUV, QUADRATIC_ELEMENTS };

typedef struct kernel_table {
    const field *F;
    const index_system *ijk;
    /* For each group of `lanes` blocks, block_size times the four elements above. */
    fe *quadratics;
    /* Where the degree is secret, the true one of each instance. The owner sets it. */
    const uniform_chain *secret;
    /* (u, v) for K. In an index system that hides its degree, the points past the true end of K are
     * x = 1 in the first list, which changes neither images nor Montgomery's formula, and infinity
     * in the second, which changes no product of u or v. Otherwise the lists are one.
     *
     * x = 1 only scales an image, so a fault in its factor would show nowhere. Without dummies, the
     * first list ends in infinity and x = 0 by turns instead, whose factors cancel in pairs; and
     * Montgomery's formula gets its x = 1 in the second. */
    fe *rest, *codomain_rest;
    /* For a matrix, each row's monomials u^(2g - k) v^k, where g is the block size, and the rest
     * of its row_elements. For a tree, each row's (u, v), the same in all lanes. */
    fe *rows;
    /* The remainder tree over the rows' v^2 / u^2. */
    fe *tree;
    /* If E_J is kept, those of a call's first item, and of the next ones after them. The items are
     * points, or the members of the codomain's pair. The owner sets it. */
    fe *kept;
} kernel_table;

size_t kernel_table_words(const field *F, const index_system *ijk);

/* The elements of the vector field that hold a part of a table. */
size_t kernel_table_vectors(const index_system *ijk, const index_ranges *part);

/* Lays a table over kernel_table_words limbs of aligned storage, which it does not touch. */
kernel_table kernel_table_at(const field *F, const index_system *ijk, fe *storage);

/* Where a part of the table lies: its quadratics, its rows of a matrix, and its K for images and
 * for the codomain. */
enum { TABLE_LISTS = 4 };
typedef struct table_extent {
    const fe *start;
    size_t words;
} table_extent;
void kernel_table_extents(const kernel_table *table, table_extent extents[TABLE_LISTS],
                          const index_ranges *part);

/* Whether the true degree lacks a row of I. The mask is over the vector field. */
instance_mask row_is_surplus(const kernel_table *table, uint32_t row);

/* Whether an odd number of the points of K lie past its true end. */
instance_mask surplus_is_odd(const kernel_table *table);

size_t kps_scratch_words(const field *F, const index_system *ijk, const kps_chunk *chunk);

/* Fills one chunk of the table, for a point P of E whose order is the table's degree. Different
 * chunks may be filled at the same time. */
void kps(const kernel_table *table, const kps_chunk *chunk, const point *P, const curve *E,
         arena scratch);
