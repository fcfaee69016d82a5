#include "inlined.h"

#include "ladder_4x2.c" /* NOLINT(bugprone-suspicious-include) */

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

#if SPLIT && VECTOR_LANES == 8
static void by_table(const field *F, fe *r, fe *table, const fe *const *x, const lane_mix *how) {
    const lane_field *L = LANES_OF(F, single);
    const size_t h = F->words / 2;
    const xdbladd_code k = h == SHORT_HALF ? code_for(F) : code_of(F, FP_4X2, h, &L->fp.paired);
    vec factor[LONG_HALF];
    fill_table(L, (vec *)table, h);
    code_factor(k, (fe *)factor, x[0], x[1], how);
    mul_by_table(k, r, factor, (vec *)table);
}
#else
#define by_table NULL
#endif

const inlined_routines NAMED(inlined) = {mul, sqr, use_factor, by_table};
