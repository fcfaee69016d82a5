/* The entry points of Fp's routines, in the widths that are unrolled whole. For split products. */
#include "dac_body.h"
#include "entry_points.h"
#include "fp2_winograd.h"

#if SPLIT

/* Products stay with rows.h if the registers are too few for these. */
#define DEFINE_UNROLLED(name, width)                                                               \
    static void mul_##name(const field *W, fe *r, const fe *a, const fe *b) {                      \
        mul_8x1(OF_VECTOR, r, a, b, LIMBS(OF_VECTOR, width), true);                                \
    }                                                                                              \
    static void mul_raw_##name(const field *F, fe *r, const fe *a, const fe *b) {                  \
        mul_8x1(OF_SINGLE, r, a, b, LIMBS(OF_SINGLE, width), false);                               \
    }                                                                                              \
    static void sqr_##name(const field *W, fe *r, const fe *a) {                                   \
        sqr_8x1(OF_VECTOR, r, a, LIMBS(OF_VECTOR, width));                                         \
    }                                                                                              \
    static void sqr_raw_##name(const field *F, fe *r, const fe *a) {                               \
        sqr_##name(F->vector, r, a);                                                               \
    }                                                                                              \
    static void short_dot_##name(const lane_field *L, fe *r, const fe *a, ptrdiff_t a_step,        \
                                 const fe *b, ptrdiff_t b_step, size_t count, bool one_lane) {     \
        const size_t n = LIMBS(L, width);                                                          \
        if (one_lane)                                                                              \
            dot_8x1(L, r, a, a_step, (operand){LIMBS_OF(b), true}, b_step, count, n);              \
        else                                                                                       \
            dot_8x1(L, r, a, a_step, (operand){LIMBS_OF(b), false}, b_step, count, n);             \
    }                                                                                              \
    DEFINE_8X1(name, width)                                                                        \
    static void use_##name(lane_field *L) {                                                        \
        use_8x1_##name(L);                                                                         \
        L->vector.sqr = sqr_##name, L->fp.full.sqr_raw = sqr_raw_##name;                           \
        if ((width) + 8 <= REGISTERS)                                                              \
            L->vector.mul = mul_##name, L->fp.full.mul_raw = mul_raw_##name;                       \
        if (2 * (width) + 2 <= REGISTERS)                                                          \
            L->dots[0] = short_dot_##name;                                                         \
    }

#define DEFINE_QUADRATIC(n)                                                                        \
    static void quadratic_dot_##n(const lane_field *L, fe *r, const fe *a, ptrdiff_t a_step,       \
                                  const fe *b, ptrdiff_t b_step, size_t length, bool one_lane) {   \
        const ptrdiff_t count = (ptrdiff_t)length;                                                 \
        if (one_lane)                                                                              \
            quadratic_dot(L, r, (quadratic_terms){a, {LIMBS_OF(b), true}, a_step, b_step, count},  \
                          n);                                                                      \
        else                                                                                       \
            quadratic_dot(L, r, (quadratic_terms){a, {LIMBS_OF(b), false}, a_step, b_step, count}, \
                          n);                                                                      \
    }                                                                                              \
    static void winograd_##n(const field *F, fe *r, const winograd_terms *given, arena scratch) {  \
        (void)scratch, winograd_dot(LANES_OF(F, single2), r, given, n);                            \
    }                                                                                              \
    static void quadratic_mul_##n(const field *W, fe *r, const fe *a, const fe *b) {               \
        quadratic_dot(LANES_OF(W, vector2), r,                                                     \
                      (quadratic_terms){a, {LIMBS_OF(b), false}, 0, 0, 1}, n);                     \
    }                                                                                              \
    static void quadratic_hadamard_##n(const field *W, fe *r, const fe *a, const fe *b) {          \
        quadratic_hadamard(LANES_OF(W, vector2), r, a, b, n);                                      \
    }                                                                                              \
    static void use_quadratic_##n(lane_field *L) {                                                 \
        L->dots[1] = quadratic_dot_##n;                                                            \
        L->karatsuba =                                                                             \
            (karatsuba_routines){quadratic_mul_##n, quadratic_hadamard_##n, winograd_##n};         \
    }

DEFINE_QUADRATIC(5)
DEFINE_QUADRATIC(6)
#if SPECIALISED
DEFINE_UNROLLED(5, 5)
DEFINE_UNROLLED(6, 6)
DEFINE_UNROLLED(7, 7)
DEFINE_UNROLLED(8, 8)
DEFINE_UNROLLED(9, 9)
DEFINE_UNROLLED(10, 10)
#else
DEFINE_UNROLLED(small, 0)
#endif

void NAMED(install_unrolled_8x1)(lane_field *L) {
    const size_t n = L->single.words;
#if SPECIALISED
    static void (*const by_width[])(lane_field *) = {use_5, use_6, use_7, use_8, use_9, use_10};
    by_width[n - FEWEST_LIMBS](L);
#else
    use_small(L);
#endif
    if (has_quadratic_dot(BACKEND_UNIT, n))
        (n == 5 ? use_quadratic_5 : use_quadratic_6)(L);
}

#if VECTOR_LANES == 8

#define DEFINE_4X2(n)                                                                              \
    static void mul_4x2_##n(const field *F, fe *r, const fe *a, const fe *b) {                     \
        mul_4x2(OF_SINGLE, r, a, b, (n) / 2);                                                      \
    }                                                                                              \
    DEFINE_CURVE_ROUTINES(4x2_##n, FP_4X2, (n) / 2)                                                \
    DEFINE_MOVES_4X2(n, n)                                                                         \
    static void use_4x2_##n(lane_layout *layout) {                                                 \
        use_moves_4x2_##n(layout);                                                                 \
        use_curves_4x2_##n(layout);                                                                \
        layout->mul_raw = mul_4x2_##n;                                                             \
    }

DEFINE_4X2(10)
DEFINE_4X2(20)

void NAMED(install_unrolled_4x2)(lane_field *L) {
    (L->single.words == 10 ? use_4x2_10 : use_4x2_20)(&L->fp.paired);
    NAMED(install_ladder_4x2)(L);
    NAMED(install_dacs_1)(L);
    NAMED(install_dacs_2)(L);
}

#else

/* Four lanes take four values in the full layout, whose sums are worth unrolling at 512 bits. */
DEFINE_CURVE_ROUTINES(10, FP_8X1, 10)
DEFINE_CURVE_ROUTINES(fp2_5, FP2_8X1, 10)

static void dacs_on_two(const field *F, point *const *P, const curve *E, factor_list factors,
                        arena scratch) {
    vec room[CHAIN_ELEMENTS * 10];
    (void)scratch, run_chains(code_of(F, FP_8X1, 10, &OF_SINGLE->fp.full), room, P, 2, E, factors);
}

void NAMED(install_unrolled_4x2)(lane_field *L) {
    NAMED(install_dacs_1)(L);
    if (L->single.words == 10) {
        use_curves_10(&L->fp.full);
        L->fp.curve.dacs[1] = dacs_on_two;
    }
}

void NAMED(install_unrolled_fp2)(lane_field *L) {
    if (L->single.words == 5)
        use_curves_fp2_5(&L->fp2.full), L->fp2.paired = L->fp2.full;
}

#endif

#endif
