/* The routines that read their width at run time: sums, moves, and the curve routines over any
 * layout. This file also puts a back end's lane_code together. */
#define ANY_WIDTH

#include "dac_body.h"
#include "entry_points.h"

static void select_lanes(const field *W, fe *r, instance_mask mask, const fe *if_true,
                         const fe *if_false, size_t n) {
    select_vectors(r, v_from_map(mask.bytes), if_true, if_false, n * W->words / VECTOR_LANES);
}

static void swap_lanes(const field *W, instance_mask mask, fe *a, fe *b, size_t n) {
    swap_vectors(v_from_map(mask.bytes), a, b, n * W->words / VECTOR_LANES);
}

#define HALF_WORDS ((F->words + 1) / 2)

DEFINE_8X1(any, 0)
DEFINE_MOVES_4X2(any, F->words)
DEFINE_CURVE_ROUTINES(fp_8x1, FP_8X1, F->words)
DEFINE_CURVE_ROUTINES(fp_4x2, FP_4X2, HALF_WORDS)
DEFINE_CURVE_ROUTINES(fp2_8x1, FP2_8X1, F->words)
DEFINE_CURVE_ROUTINES(fp2_4x2, FP2_4X2, HALF_WORDS)

/* ---- Fp2's products of loose operands, by dot products in Fp ---- */

static void mul_fp2_8x1(const field *F, fe *r, const fe *a, const fe *y) {
    const lane_field *L = LANES_OF(F, single2);
    const size_t n = L->single.words;
    const ptrdiff_t step = (ptrdiff_t)L->vector.words;
    if (L->karatsuba.mul) {
        L->karatsuba.mul(F->vector, r, a, y);
        return;
    }
    vec *b = VECTORS_ON_STACK(3 * n), column = v_all(0); /* 4p - b1, b0, b1 */
    store_columns((fe *)(b + n), (const vec *)y, 2 * n, false);
    for (size_t j = 0; j < n; j++) {
        column = negated(L, b + 2 * n, j, column);
        b[j] = column & RADIX_MASK;
    }
    L->dots[0](L, (fe *)(b + 2 * n), a, step, (fe *)(b + 2 * n), -step, 2, false);
    L->dots[0](L, r, a, step, (fe *)(b + n), -step, 2, false);
    store_columns(r + step, b + 2 * n, n, false);
}

static void sqr_fp2_8x1(const field *F, fe *r, const fe *a) {
    mul_fp2_8x1(F, r, a, a);
}

/* As mul_fp2_4x2. */
static void mul_fp2_any(const field *F, fe *r, const fe *x, const fe *y) {
    const lane_field *L = LANES_OF(F, single2);
    const size_t n = L->single.words;
    const ptrdiff_t step = (ptrdiff_t)L->vector.words;
    vec *a = VECTORS_ON_STACK(4 * n), *b = a + 2 * n;
    for (size_t j = 0; j < n; j++) {
        a[j] = both_lower(((const vec *)x)[j]), a[n + j] = both_upper(((const vec *)x)[j]);
        b[j] = ((const vec *)y)[j];
    }
    times_i(L, b + n, b, n, RADIX_MASK);
    L->dots[0](L, r, (fe *)b, step, (fe *)a, step, 2, false);
}

static void sqr_fp2_4x2(const field *F, fe *r, const fe *a) {
    LANES_OF(F, single2)->fp2.paired.mul_raw(F, r, a, a);
}

/* ---- DACs in Fp ---- */

OUT_OF_LINE void dacs(const field *F, point *const *P, unsigned points, const curve *E,
                      factor_list factors, arena scratch) {
    const lane_layout *layout = layout_for(&OF_SINGLE->fp, 2 * (size_t)points);
    vec *room = (vec *)arena_take(&scratch, CHAIN_ELEMENTS * layout->words);
    if (layout->values == VECTOR_LANES)
        run_chains(code_of(F, FP_8X1, F->words, layout), room, P, points, E, factors);
    else
        run_chains(code_of(F, FP_4X2, HALF_WORDS, layout), room, P, points, E, factors);
}

static void dacs_on_one(const field *F, point *const *P, const curve *E, factor_list factors,
                        arena scratch) {
    dacs(F, P, 1, E, factors, scratch);
}

static void dacs_on_two(const field *F, point *const *P, const curve *E, factor_list factors,
                        arena scratch) {
    dacs(F, P, 2, E, factors, scratch);
}

/* ---- The lane_code ---- */

static void install_8x1(lane_field *L) {
    L->vector.select = select_lanes, L->vector.swap_if = swap_lanes;
    L->fp.full.values = VECTOR_LANES, L->fp.full.words = L->vector.words;
    use_curves_fp_8x1(&L->fp.full);
    use_8x1_any(L);
    NAMED(install_products_8x1)(L);
#if SPLIT
    if (is_unrolled(BACKEND_UNIT, L->single.words))
        NAMED(install_unrolled_8x1)(L);
#endif
}

static void use_pairs(lane_layout *layout, const field *F) {
    layout->values = VECTOR_LANES / 2;
    layout->words = VECTOR_LANES * ((F->words + 1) / 2);
    use_moves_4x2_any(layout);
}

static void install_4x2(lane_field *L) {
    L->fp.curve.dacs[0] = dacs_on_one, L->fp.curve.dacs[1] = dacs_on_two;
    if (!has_paired_layout(BACKEND_UNIT, L->single.words, 1))
        return;
    use_pairs(&L->fp.paired, &L->single);
    use_curves_fp_4x2(&L->fp.paired);
    NAMED(install_products_4x2)(L);
#if SPLIT
    if (has_unrolled_pairs(BACKEND_UNIT, L->single.words, L->single.mod.bits))
        NAMED(install_unrolled_4x2)(L);
#endif
}

static void install_fp2(lane_field *L) {
    lane_layout *full = &L->fp2.full, *paired = &L->fp2.paired;
    use_curves_fp2_8x1(full);
    full->mul_raw = mul_fp2_8x1, full->sqr_raw = sqr_fp2_8x1;
    *paired = *full;
    if (has_paired_layout(BACKEND_UNIT, L->single.words, 2)) {
        use_pairs(paired, &L->single2.fp2);
        use_curves_fp2_4x2(paired);
        paired->mul_raw = mul_fp2_any, paired->sqr_raw = sqr_fp2_4x2;
    }
#if SPLIT
    if (is_unrolled(BACKEND_UNIT, L->single.words))
        NAMED(install_unrolled_fp2)(L);
#endif
}

const lane_code NAMED(lane_code) = {
    {BACKEND_LANES, RADIX_BITS, REGISTERS}, install_8x1, install_4x2, install_fp2};
