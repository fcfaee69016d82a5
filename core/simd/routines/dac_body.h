/* Uniform chains in a layout of Fp, for one point or two. The points stay in lanes from the first
 * prime to the last. */
#pragma once

#include "xdbladd_body.h"

/* The elements that a chain works on. Its pair is LOW and the latest RESULT, which becomes HIGH,
 * and their difference is GAP. LOW_VU is LOW as the right operand of an addition. INPUT is tight,
 * and the other points are raw. */
enum { INPUT, MODULUS, CURVES, LOW, LOW_VU, HIGH, GAP, PRODUCT, RESULT, SPARE, LEFT };
enum { RIGHT = LEFT + 2, CHAIN_ELEMENTS = RIGHT + 2 };

#define ELEMENT(name) ((fe *)(room + (name) * k.vectors))

/* All ones in the lanes of a value that has a bit in any. The lanes are below 2^63. */
INLINE vec any_bit(xdbladd_code k, vec a) {
    return (vec)((signed_vec) -
                     (a | v_permute(a, a, LANE_NUMBERS ^ (lanes_per_value(k.form) - 1))) >>
                 63);
}

/* As point_take_product. A tight 0 is 0 or p. */
INLINE void take_product(xdbladd_code k, fe *P, const fe *product, const fe *prime) {
    const vec *a = (const vec *)product, *p = (const vec *)prime;
    vec from_zero = v_all(0), from_p = v_all(0);
    UNROLL
    for (size_t j = 0; j < k.vectors; j++) {
        from_zero |= a[j];
        from_p |= a[j] ^ p[j];
    }
    const vec nonzero = any_bit(k, from_zero) & any_bit(k, from_p);
    select_vectors(P, nonzero | v_permute(nonzero, nonzero, LANE_NUMBERS ^ lanes_per_value(k.form)),
                   product, P, k.vectors);
}

INLINE void copy_element(xdbladd_code k, fe *r, const fe *a) {
    store_columns(r, (const vec *)a, k.vectors, false);
}

/* As run_uniform_chain in x_only.c. */
INLINE void run_chain(xdbladd_code k, vec *room, const uniform_chain *chain, uint64_t longest) {
    const unsigned values = VECTOR_LANES / lanes_per_value(k.form);
    xdbladd w = {NULL,          pattern_of(values, ~0U), ELEMENT(CURVES), ELEMENT(GAP),
                 ELEMENT(LEFT), ELEMENT(RIGHT),          ELEMENT(RESULT), ELEMENT(SPARE)};
    lane_mix to_uv = {0}, carried = {0};
    lane_map crossed = 0;
    xdbladd_pattern additions = pattern_of(values, 0);
#pragma GCC unroll 4
    for (unsigned x = 0, z = 1; x < values; x += 2, z += 2) {
        set_own_hadamard(&to_uv, x);
        set_lane(&carried, x, x, 0, 0), set_lane(&carried, z, z, 0, 0);
        crossed |= lane_map_entry(x, z) | lane_map_entry(z, x);
        take_differences_plain(&additions, x);
    }
    copy_element(k, ELEMENT(LOW), ELEMENT(INPUT));
    copy_element(k, ELEMENT(GAP), ELEMENT(INPUT));
    copy_element(k, ELEMENT(PRODUCT), ELEMENT(INPUT));
    code_factor(k, w.left, ELEMENT(INPUT), ELEMENT(INPUT), &to_uv);
    code_shuffle(k, ELEMENT(LOW_VU), w.left, w.left, crossed);
    run_xdbladd(k, &w, DOUBLINGS);

    w.pattern = additions;
    for (uint64_t step = 2; step <= longest; step++) {
        const vec turn = v_all(ct_from_bit(chain->turns >> (step - 2) & 1));
        code_factor(k, w.left, w.result, w.result, &to_uv);
        copy_element(k, w.right, ELEMENT(LOW_VU));
        copy_element(k, ELEMENT(HIGH), w.result);
        code_shuffle(k, w.spare, w.left, w.left, crossed);
        select_vectors(ELEMENT(LOW_VU), turn, w.spare, ELEMENT(LOW_VU), k.vectors);
        run_xdbladd(k, &w, ADDITIONS);
        select_vectors(ELEMENT(GAP), turn, ELEMENT(LOW), ELEMENT(HIGH), k.vectors);
        select_vectors(ELEMENT(LOW), turn, ELEMENT(HIGH), ELEMENT(LOW), k.vectors);
        select_vectors(ELEMENT(PRODUCT), v_all(ct_is_zero(chain->length ^ step)), w.result,
                       ELEMENT(PRODUCT), k.vectors);
    }
    code_mix(k, w.result, ELEMENT(PRODUCT), ELEMENT(PRODUCT), &carried);
    take_product(k, ELEMENT(INPUT), w.result, ELEMENT(MODULUS));
}

INLINE void code_gather(xdbladd_code k, fe *r, const fe *const *values, size_t count) {
    if (k.form == FP_8X1)
        gather_8x1(r, values, count, k.vectors);
    else
        gather_4x2(r, values, count, k.mul ? k.F->words : 2 * k.vectors);
}

/* `room` has CHAIN_ELEMENTS elements. */
INLINE void run_chains(xdbladd_code k, vec *room, point *const *P, unsigned points, const curve *E,
                       factor_list factors) {
    const unsigned values = 2 * points;
    const fe *constants[4], *p = (const fe *)LANES_OF(k.F, single)->p;
    fe *coordinates[4];
    for (size_t i = 0; i < values; i++) {
        coordinates[i] = &P[i / 2]->X + i % 2 * k.F->words;
        constants[i] = &E->a + i % 2 * k.F->words;
    }
    code_gather(k, ELEMENT(INPUT), (const fe *const *)coordinates, values);
    code_gather(k, ELEMENT(MODULUS), &p, 1);
    code_gather(k, ELEMENT(CURVES), constants, values);
    for (const multiplier *const *m = factors.at; m < factors.at + factors.count; m++)
        run_chain(k, room,
                  multiplier_is_hidden(*m) ? &factors.secrets[(*m)->place] : &(*m)->uniform,
                  multiplier_uniform_steps(*m));
    if (k.form == FP_8X1)
        scatter_8x1(coordinates, ELEMENT(INPUT), values, k.vectors);
    else
        scatter_4x2(coordinates, ELEMENT(INPUT), values, k.mul ? k.F->words : 2 * k.vectors);
}
