/* Montgomery's ladder in the unrolled widths of Fp's 4x2-way layout. It orders a step so that the
 * middle products are all by constants:
 *
 *     T = L R          (uu, vv, u_P v_Q, v_P u_Q)      as in xdbladd.h
 *     M                (e, vv, s, d)                   e = T0 - T1, s = T2 + T3, d = T3 - T2
 *     U = M K          K = (a, c, Z_D, X_D)
 *     result           (U1, U1 + U0, U2, U3) (uu, e, s, d)
 *
 * Given a table, a product by a constant needs hardly any reduction. That saves two fifths of its
 * instructions, and its long chain of quotients. */
#include "xdbladd_body.h"

#if SPLIT && VECTOR_LANES == 8

enum { CLEARED = 2 }; /* the columns that are left to reduce */

/* Entry i of a table is the constant over B^i mod p, for the radix B. It is h vectors, and tight.
 */
INLINE size_t last_entry(size_t h) {
    return 2 * h - CLEARED;
}

/* From entry 0. The others are the stages of its own reduction. */
INLINE void fill_table(const lane_field *L, vec *table, size_t h) {
    const lane_mix carried = {0x03020100, 0, 0, 0};
    vec t[LONG_HALF + 1];
    store_columns((fe *)t, table, h, false);
    for (size_t i = 1; i <= last_entry(h); i++) {
        t[h] = v_all(0);
        reduce_column_4x2(L, t, h);
        store_columns((fe *)t, t + 1, h, false);
        mix_4x2(L, (fe *)(table + i * h), (fe *)t, (fe *)t, &carried, h, false);
    }
}

/* The constant times x, which comes from code_factor. Limb i of x takes the entry i before the
 * last, so all rows but the top one start in column 0. Their sum is below p B^2 / 2. */
INLINE void mul_by_table(xdbladd_code k, fe *r, const vec *x, const vec *table) {
    const size_t h = k.vectors;
    vec t[LONG_HALF + CLEARED], high[LONG_HALF + CLEARED];
    clear(t, h + CLEARED);
    clear(high, h + CLEARED);
    UNROLL
    for (size_t i = 0; i < 2 * h; i++) {
        const vec f = limb_4x2(i < h && takes_factors(k) ? x + h : x, i, h);
        const size_t shift = i > last_entry(h);
        const vec *entry = table + (last_entry(h) + shift - i) * h;
        UNROLL
        for (size_t j = 0; j < h; j++) {
            t[shift + j] = v_add_low(t[shift + j], f, entry[j]);
            high[shift + j + 1] = v_add_high(high[shift + j + 1], f, entry[j]);
        }
    }
    UNROLL
    for (size_t j = 1; j < h + CLEARED; j++)
        t[j] += high[j];
    UNROLL
    for (size_t j = 0; j < CLEARED; j++)
        reduce_column_4x2(lanes_of(k), t + j, h);
    store_columns(r, t + CLEARED, h, false);
}

/* It works on copies, which the compiler can keep in registers. */
INLINE void run_table_ladder(xdbladd_code code, vec *table, const xdbladd *given, const limb *k,
                             size_t bits) {
    vec left[LONG_HALF], right[LONG_HALF], result[LONG_HALF], T[LONG_HALF];
    const xdbladd w = {.curves = given->curves,
                       .left = (fe *)left,
                       .right = (fe *)right,
                       .result = (fe *)result,
                       .spare = (fe *)T};
    xdbladd_pattern pattern = pattern_of(4, 0x1);
    pattern.Y = pattern_of(2, 0x1).Y;
    set_own_hadamard(&pattern.Y, 2);

    code_shuffle(code, (fe *)table, given->curves, given->differences, 0x07060100);
    fill_table(lanes_of(code), table, code.vectors);
    store_columns(w.result, (const vec *)given->result, code.vectors, false);
    for (size_t i = bits, previous = 0; i-- > 0; previous = limbs_bit(k, i)) {
        swap_pairs_if(code, w.result, ct_from_bit(limbs_bit(k, i) ^ previous));
        begin_ladder_step(code, &w, 4);
        code_factor(code, w.left, w.spare, w.spare, &pattern.M);
        mul_by_table(code, w.result, left, table);
        code_factor(code, w.right, w.spare, w.spare, &pattern.Y);
        code_factor(code, w.left, w.result, w.result, &pattern.V);
        times_left(code, &w, w.result, w.right);
    }
    store_columns(given->result, result, code.vectors, false);
}

/* Only these products are short enough to gain from inlining. */
static void ladder_10(const field *F, const xdbladd *w, const limb *k, size_t bits) {
    vec table[2 * SHORT_HALF * SHORT_HALF];
    run_table_ladder((xdbladd_code){F, FP_4X2, SHORT_HALF, NULL, NULL}, table, w, k, bits);
}

static void ladder_20(const field *F, const xdbladd *w, const limb *k, size_t bits) {
    vec table[2 * LONG_HALF * LONG_HALF];
    run_table_ladder(code_of(F, FP_4X2, LONG_HALF, w->layout), table, w, k, bits);
}

void NAMED(install_ladder_4x2)(lane_field *L) {
    L->fp.paired.ladder = L->single.words == 10 ? ladder_10 : ladder_20;
}

#endif
