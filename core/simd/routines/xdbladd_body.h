/* The n-way xDBLADD and its ladders, for each form of layout. Sums and moves are inlined, so that
 * a ladder's patterns are constants. At a known width a value can also pass from one product to the
 * next in registers, which shortens the serial chain. */
#pragma once

#include "fp2_4x2.h"

typedef enum layout_form { FP_8X1, FP_4X2, FP2_8X1, FP2_4X2 } layout_form;

typedef struct xdbladd_code {
    const field *F;
    layout_form form;
    size_t vectors; /* in an element */
    /* The products, or NULL to inline those of a 4x2-way form. */
    field_binary *mul;
    field_unary *sqr;
} xdbladd_code;

/* With the layout's own products. */
INLINE xdbladd_code code_of(const field *F, layout_form form, size_t vectors,
                            const lane_layout *layout) {
    field_binary *mul = layout->mul_raw;
    field_unary *sqr = layout->sqr_raw;
    if (!mul || !sqr)
        __builtin_unreachable();
    return (xdbladd_code){F, form, vectors, mul, sqr};
}

INLINE const lane_field *lanes_of(xdbladd_code k) {
    return k.form == FP_8X1 || k.form == FP_4X2 ? LANES_OF(k.F, single) : LANES_OF(k.F, single2);
}

INLINE unsigned lanes_per_value(layout_form form) {
    return form == FP_4X2 || form == FP2_4X2 ? 2 : 1;
}

INLINE vec sources_of(xdbladd_code k, lane_map from) {
    return lanes_per_value(k.form) == 2 ? sources_4x2(v_from_map(from)) : v_from_map(from);
}

INLINE void code_mul(xdbladd_code k, fe *r, const fe *a, const fe *b) {
    if (k.mul)
        k.mul(k.F, r, a, b);
    else if (k.form == FP2_4X2)
        mul_fp2_4x2(lanes_of(k), r, a, b, k.vectors);
    else
        mul_4x2(lanes_of(k), r, a, b, k.vectors);
}

/* In Fp only. */
INLINE void code_sqr(xdbladd_code k, fe *r, const fe *a) {
    if (k.sqr)
        k.sqr(k.F, r, a);
    else
        sqr_4x2(lanes_of(k), r, a, k.vectors);
}

INLINE void code_mix(xdbladd_code k, fe *r, const fe *a, const fe *b, const lane_mix *how) {
    const size_t n = k.form == FP2_8X1 ? k.vectors / 2 : k.vectors, part = VECTOR_LANES * n;
    if (k.form == FP_4X2)
        mix_4x2(lanes_of(k), r, a, b, how, n, false);
    else
        mix_and_carry(lanes_of(k), r, a, b,
                      k.form == FP2_4X2 ? expand_mix_4x2(how) : expand_mix(how, VECTOR_LANES), n);
    if (k.form == FP2_8X1)
        mix_and_carry(lanes_of(k), r + part, a + part, b + part, expand_mix(how, VECTOR_LANES), n);
}

/* The shortest Fp products wait on their operands' carries, so those are factors as mix_4x2 makes
 * them. LEFT and RIGHT then need twice the room. */
INLINE bool takes_factors(xdbladd_code k) {
    return k.form == FP_4X2 && k.vectors == SHORT_HALF && !k.mul;
}

/* A mix that only products read. */
INLINE void code_factor(xdbladd_code k, fe *r, const fe *a, const fe *b, const lane_mix *how) {
    if (takes_factors(k))
        mix_4x2(lanes_of(k), r, a, b, how, k.vectors, true);
    else
        code_mix(k, r, a, b, how);
}

INLINE void code_shuffle(xdbladd_code k, fe *r, const fe *a, const fe *b, lane_map from) {
    permute_vectors(r, a, b, sources_of(k, from), k.vectors);
}

/* a times w->left, which comes from code_factor. */
INLINE void times_left(xdbladd_code k, const xdbladd *w, fe *r, const fe *a) {
    if (takes_factors(k))
        mul_by_factor(lanes_of(k), r, a, w->left, NULL, 0);
    else
        code_mul(k, r, w->left, a);
}

/* w->left times a shuffle of itself and the curves. */
INLINE void left_times_shuffle(xdbladd_code k, const xdbladd *w, fe *r, lane_map from) {
    if (takes_factors(k)) {
        mul_by_factor(lanes_of(k), r, w->left, w->left, w->curves, from);
    } else {
        code_shuffle(k, w->right, w->left, w->curves, from);
        code_mul(k, r, w->left, w->right);
    }
}

/* If all its steps are of one kind, one of an xDBLADD's products is a square. */
typedef enum xdbladd_steps { MIXED, DOUBLINGS, ADDITIONS } xdbladd_steps;

/* The second and third products, once T is in w->spare. */
INLINE void finish_xdbladd(xdbladd_code k, const xdbladd *w, xdbladd_steps steps) {
    fe *T = w->spare, *U = w->result;
    code_factor(k, w->left, T, T, &w->pattern.M);
    if (steps == ADDITIONS)
        code_sqr(k, U, w->left);
    else
        left_times_shuffle(k, w, U, w->pattern.N);
    code_factor(k, w->right, T, w->differences, &w->pattern.Y);
    code_factor(k, w->left, U, U, &w->pattern.V);
    times_left(k, w, w->result, w->right);
}

/* L comes from code_factor. */
INLINE void run_xdbladd(xdbladd_code k, const xdbladd *w, xdbladd_steps steps) {
    if (steps == DOUBLINGS)
        code_sqr(k, w->spare, w->left);
    else
        times_left(k, w, w->spare, w->right);
    finish_xdbladd(k, w, steps);
}

/* A ladder's step has four values for each point: it doubles the first pair, and adds that to the
 * second. This is its first product. */
INLINE void begin_ladder_step(xdbladd_code code, const xdbladd *w, unsigned lanes) {
    lane_mix left = {0};
    lane_map right = 0;
#pragma GCC unroll 4
    for (unsigned x = 0; x < lanes; x += 2) {
        const unsigned doubled = x & ~2U, crossed = x >> 1 & 1;
        set_own_hadamard(&left, x);
        right |=
            lane_map_entry(x, doubled + crossed) | lane_map_entry(x + 1, doubled + 1 - crossed);
    }
    code_factor(code, w->left, w->result, w->result, &left);
    left_times_shuffle(code, w, w->spare, right);
}

INLINE void ladder_step(xdbladd_code code, const xdbladd *w, unsigned lanes) {
    begin_ladder_step(code, w, lanes);
    finish_xdbladd(code, w, MIXED);
}

INLINE void swap_pairs_if(xdbladd_code code, fe *r, ct_mask swap) {
    permute_vectors_if(r, swap, sources_of(code, 0x0504070601000302), code.vectors);
}

/* Montgomery's: the two pairs change places by mask. */
INLINE void run_ladder(xdbladd_code code, xdbladd w, unsigned lanes, const limb *k, size_t bits) {
    w.pattern = pattern_of(lanes, 0x5);
    for (size_t i = bits, previous = 0; i-- > 0; previous = limbs_bit(k, i)) {
        swap_pairs_if(code, w.result, ct_from_bit(limbs_bit(k, i) ^ previous));
        ladder_step(code, &w, lanes);
    }
}

/* From right to left, as in x_only.h: the sum and its difference change places by mask. */
INLINE void run_three_point_ladder(xdbladd_code code, xdbladd w, const limb *k, size_t bits) {
    const unsigned values = VECTOR_LANES / lanes_per_value(code.form);
    const vec second_pair = -(LANE_NUMBERS >> lanes_per_value(code.form) & 1);
    w.pattern = pattern_of(values, 0x1);
    take_differences_plain(&w.pattern, 2);
    for (size_t i = 0, previous = 1; i <= bits; i++) {
        const size_t bit = i < bits ? limbs_bit(k, i) : 1;
        swap_vectors(second_pair & ct_from_bit(bit ^ previous), w.result, w.differences,
                     code.vectors);
        if (i < bits)
            ladder_step(code, &w, values);
        previous = bit;
    }
}

/* Either, for one point and on copies, which the compiler can keep in registers. */
INLINE void run_inlined_ladder(xdbladd_code code, const xdbladd *given, const limb *k, size_t bits,
                               bool three_points) {
    vec left[LARGEST_UNROLLED], right[LARGEST_UNROLLED];
    vec result[LARGEST_UNROLLED], spare[LARGEST_UNROLLED], rest[LARGEST_UNROLLED];
    const xdbladd w = {.curves = given->curves,
                       .differences = three_points ? (fe *)rest : given->differences,
                       .left = (fe *)left,
                       .right = (fe *)right,
                       .result = (fe *)result,
                       .spare = (fe *)spare};
    store_columns(w.result, (const vec *)given->result, code.vectors, false);
    if (three_points) {
        store_columns(w.differences, (const vec *)given->differences, code.vectors, false);
        run_three_point_ladder(code, w, k, bits);
    } else {
        run_ladder(code, w, 4, k, bits);
    }
    store_columns(given->result, result, code.vectors, false);
}

/* use_curves_NAME sets a layout's `mix`, xDBLADD and ladders, which call its products. Its elements
 * have so many vectors, which may depend on F. */
#define DEFINE_CURVE_ROUTINES(name, form, vectors)                                                 \
    static void mix_##name(const field *F, fe *r, const fe *a, const fe *b, const lane_mix *how) { \
        code_mix((xdbladd_code){F, form, vectors, NULL, NULL}, r, a, b, how);                      \
    }                                                                                              \
    static void xdbladd_##name(const field *F, const xdbladd *w) {                                 \
        run_xdbladd(code_of(F, form, vectors, w->layout), w, MIXED);                               \
    }                                                                                              \
    static void ladder_##name(const field *F, const xdbladd *w, const limb *k, size_t bits) {      \
        run_ladder(code_of(F, form, vectors, w->layout), *w, VECTOR_LANES / lanes_per_value(form), \
                   k, bits);                                                                       \
    }                                                                                              \
    static void three_points_##name(const field *F, const xdbladd *w, const limb *k,               \
                                    size_t bits) {                                                 \
        run_three_point_ladder(code_of(F, form, vectors, w->layout), *w, k, bits);                 \
    }                                                                                              \
    static void use_curves_##name(lane_layout *layout) {                                           \
        layout->mix = mix_##name, layout->xdbladd = xdbladd_##name;                                \
        layout->ladder = ladder_##name, layout->three_point_ladder = three_points_##name;          \
    }
