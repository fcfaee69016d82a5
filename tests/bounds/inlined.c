#include "inlined.h"

#include "xdbladd_body.h"

static xdbladd_code code_for(const field *F) {
    return (xdbladd_code){F, FP_4X2, F->words / 2, NULL, NULL};
}

static void mul(const field *F, fe *r, const fe *a, const fe *b) {
    code_mul(code_for(F), r, a, b);
}

static void sqr(const field *F, fe *r, const fe *a) {
    code_sqr(code_for(F), r, a);
}

static void use_factor(const field *F, fe *r, const fe *const *x, const lane_mix *how,
                       factor_use use) {
    const lane_map own = 0x03020100, others = own + (lane_map)0x01010101 * (VECTOR_LANES / 2);
    const xdbladd_code k = code_for(F);
    vec left[2 * SHORT_HALF], right[2 * SHORT_HALF];
    const xdbladd w = {.curves = x[2], .left = (fe *)left, .right = (fe *)right};
    code_factor(k, w.left, x[0], x[1], how);
    code_factor(k, w.right, x[2], x[3], how);
    if (use == TIMES_FACTOR)
        times_left(k, &w, r, w.right);
    else if (use == SQUARED)
        code_sqr(k, r, w.left);
    else
        left_times_shuffle(k, &w, r, use == TIMES_ITSELF ? own : others);
}

const inlined_routines NAMED(inlined) = {mul, sqr, use_factor};
