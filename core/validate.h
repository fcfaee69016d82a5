/* Validation of a CSIDH public curve. The curve is public, so time depends on it. */
#ifndef ISOMT_VALIDATE_H
#define ISOMT_VALIDATE_H

#include "group_order.h"

typedef enum curve_verdict {
    CURVE_VALID,
    CURVE_NOT_REDUCED,
    CURVE_SINGULAR,
    CURVE_ORDINARY,
    CURVE_WRONG_ORBIT,
    CURVE_UNDECIDED, /* p is too small for a proof; never so for a sound set */
} curve_verdict;

/* A has F->mod.limbs limbs. Draws no randomness, and each verdict is
 * a proof: a point that p + 1 does not kill shows an ordinary curve, and a point whose order
 * divides p + 1 and exceeds 4 sqrt(p) shows, by Hasse's bound, a supersingular one. */
curve_verdict validate_curve_var(const group_order *order, const limb *A, arena scratch);

#endif
