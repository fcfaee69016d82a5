/* The products over a kernel that an isogeny is made of, or chunks of them.
 *
 * The codomain needs the products of the kernel's u and of its v. The image of a point (u' : v')
 * needs the products of v'u + u'v and of v'u - u'v. Over I +- J these are the four resultants of
 * square-root Velu. Each pair is found up to a common factor; the chunks of a pair multiply.
 * Resultants only read the table, so any number may run at once. */
#pragma once

#include "kernel_table.h"

size_t resultant_scratch_words(const field *F, const index_system *ijk);

/* If E_J is kept: the limbs that one item needs for it. */
size_t kept_words(const field *F, const index_system *ijk);

/* These write an item's E_J for one vector of blocks. Its resultants need them all. */
void keep_codomain_E_J(const kernel_table *table, uint32_t item, uint32_t vector, arena scratch);
void keep_point_E_J(const kernel_table *table, const point *P, uint32_t vector, arena scratch);

/* Writes the members of the codomain's pair that `which`, a range within [0, 2), names. */
void resultant_codomain(const kernel_table *table, fe *pair, span which, const index_ranges *chunk,
                        arena scratch);

/* Writes a pair for each of `count` points. */
void resultant_points(const kernel_table *table, fe *const *pairs, const point *const *points,
                      size_t count, const index_ranges *chunk, arena scratch);
