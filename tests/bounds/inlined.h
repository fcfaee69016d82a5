/* Entry points for routines that the library only inlines. */
#pragma once

#include "field_lanes.h"

typedef enum factor_use { TIMES_FACTOR, TIMES_ITSELF, TIMES_CURVE, SQUARED } factor_use;

typedef struct inlined_routines {
    field_binary *mul; /* of has_unrolled_pairs */
    field_unary *sqr;
    /* For 10 limbs: the mix of x[0] and x[1], as a factor, times the same of x[2] and x[3], or
     * times itself, or times x[2]. */
    void (*use_factor)(const field *F, fe *r, const fe *const *x, const lane_mix *how,
                       factor_use use);
    /* That mix times the table's first entry, from which it fills the others. Or NULL. */
    void (*by_table)(const field *F, fe *r, fe *table, const fe *const *x, const lane_mix *how);
} inlined_routines;

extern const inlined_routines inlined_ifma, inlined_avx_ifma, inlined_avx512f;

/* fp_1x8.c's carry_vector. carry[0] and carry[1] are the parts of a carry, before and after. */
void real_carry_vector(limb *columns, limb *carry);
