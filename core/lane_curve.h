/* The curve entries of a table with lanes. A point takes two neighbouring lanes, where a doubling
 * and a differential addition are both three products deep; so one wave of three vector products
 * serves lanes / 2 of them, in any mixture. */
#ifndef ISOMT_LANE_CURVE_H
#define ISOMT_LANE_CURVE_H

#include "field.h"

enum { CHAINED_LIMBS = 20 }; /* shorter split products are not quick enough, nor those in strips */

/* One point takes Montgomery's ladder by the product of the primes: a wave for each bit, where a
 * chain would take one and a half and leave half the lanes idle. Two take a wide ladder, or chains
 * in the split table where one and a half of its waves are quicker than a wide one. */
static inline bool lanes_take_chains(const field *F, size_t count) {
    return count == 2 && F->narrow != F->wide && F->words == CHAINED_LIMBS;
}

/* As xmul_by_uniform_chain, for two points. */
void chain_in_lanes(const field *F, point *const *P, const curve *E, const uniform_chain *chain,
                    uint32_t longest, arena scratch);

void xmul_in_lanes(const field *F, point *const *P, size_t count, const curve *E,
                   const multiplier *const *primes, size_t n, arena scratch);

void ladder_in_lanes(const field *F, point *const *P, size_t count, const curve *E, const limb *k,
                     size_t bits, arena scratch);

void multiples_in_lanes(const field *F, fe *slots, const curve *E, const program *steps,
                        arena scratch);

#endif
