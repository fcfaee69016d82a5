/* DACs for POINTS points, as many as a vector holds, in the unrolled 4x2-way widths. */
#pragma once

#include "dac_body.h"

#if SPLIT && VECTOR_LANES == 4 * POINTS

__attribute__((noinline)) static void mul_20(const field *F, fe *r, const fe *a, const fe *b) {
    mul_4x2(LANES_OF(F, single), r, a, b, LONG_HALF);
}

__attribute__((noinline)) static void sqr_20(const field *F, fe *r, const fe *a) {
    sqr_4x2(LANES_OF(F, single), r, a, LONG_HALF);
}

#define DEFINE_DACS(name, h, mul, sqr)                                                             \
    static void dacs_##name(const field *F, point *const *P, const curve *E, factor_list factors,  \
                            arena scratch) {                                                       \
        vec room[CHAIN_ELEMENTS * (h)];                                                            \
        (void)scratch,                                                                             \
            run_chains((xdbladd_code){F, FP_4X2, h, mul, sqr}, room, P, POINTS, E, factors);       \
    }

DEFINE_DACS(10, 5, NULL, NULL)
DEFINE_DACS(20, 10, mul_20, sqr_20)

void NAMED(JOINED(install_dacs, POINTS))(lane_field *L) {
    L->fp.curve.dacs[POINTS - 1] = L->single.words == 10 ? dacs_10 : dacs_20;
}

#endif
