/* The curve entries of a table with lanes. A point takes two neighbouring lanes, where a doubling
 * and a differential addition are both three products deep; so one wave of three vector products
 * serves lanes / 2 of them, in any mixture. */
#ifndef ISOMT_LANE_CURVE_H
#define ISOMT_LANE_CURVE_H

#include "field.h"

/* Montgomery's ladder by the product of the primes: a wave for each bit, where a chain would take
 * one and a half and leave half the lanes idle. */
void xmul_in_lanes(const field *F, point *const *P, size_t count, const curve *E,
                   const multiplier *const *primes, size_t n, arena scratch);

void ladder_in_lanes(const field *F, point *const *P, size_t count, const curve *E, const limb *k,
                     size_t bits, arena scratch);

void multiples_in_lanes(const field *F, fe *slots, const curve *E, const program *steps,
                        arena scratch);

#endif
