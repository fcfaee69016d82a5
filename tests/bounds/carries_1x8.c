/* fp_1x8.c, whose carry_vector would split a proof into 3^8 cases at each call. It is proved once
 * to carry exactly, and the build then points the other calls at plain_carry_vector. */
#include "fp_1x8.c" /* NOLINT(bugprone-suspicious-include) */
#include "inlined.h"

#if SPLIT && VECTOR_LANES == 8

/* The whole carry is in the last lane of `tops`, which is the only one that is read. */
__attribute__((used)) static vec plain_carry_vector(vec columns, carries *c) {
    limb carry = c->tops[LIMBS_1X8 - 1] + c->last;
    for (int i = 0; i < LIMBS_1X8; i++) {
        const limb sum = (columns[i] & RADIX_MASK) + carry;
        carry = (columns[i] >> RADIX_BITS) + (sum >> RADIX_BITS);
        columns[i] = sum & RADIX_MASK;
    }
    carries next;
    next.tops[LIMBS_1X8 - 1] = carry, next.last = 0;
    *c = next;
    return columns;
}

void real_carry_vector(limb *columns, limb *carry) {
    carries c;
    c.tops[LIMBS_1X8 - 1] = carry[0], c.last = (unsigned)carry[1];
    *VECTORS_OF(columns) = carry_vector(*VECTORS_OF(columns), &c);
    carry[0] = c.tops[LIMBS_1X8 - 1], carry[1] = c.last;
}

#endif
