/* The entry points of Fp2's 4x2-way routines, in the widths that are unrolled whole. */
#include "entry_points.h"
#include "xdbladd_body.h"

#if SPLIT && VECTOR_LANES == 8

#define CODE(n, mul) ((xdbladd_code){F, FP2_4X2, n, mul, NULL})

/* The ladders take `ladder_mul`, or inline their products if it is NULL. */
#define DEFINE_FP2(name, n, ladder_mul)                                                            \
    __attribute__((noinline)) static void mul_##name(const field *F, fe *r, const fe *a,           \
                                                     const fe *b) {                                \
        mul_fp2_4x2(LANES_OF(F, single2), r, a, b, n);                                             \
    }                                                                                              \
    static void mix_##name(const field *F, fe *r, const fe *a, const fe *b, const lane_mix *how) { \
        code_mix(CODE(n, NULL), r, a, b, how);                                                     \
    }                                                                                              \
    static void xdbladd_##name(const field *F, const xdbladd *w) {                                 \
        run_xdbladd(CODE(n, mul_##name), w, MIXED);                                                \
    }                                                                                              \
    static void ladder_##name(const field *F, const xdbladd *w, const limb *k, size_t bits) {      \
        run_inlined_ladder(CODE(n, ladder_mul), w, k, bits, false);                                \
    }                                                                                              \
    static void three_points_##name(const field *F, const xdbladd *w, const limb *k,               \
                                    size_t bits) {                                                 \
        run_inlined_ladder(CODE(n, ladder_mul), w, k, bits, true);                                 \
    }                                                                                              \
    DEFINE_MOVES_4X2(name, (size_t)2 * (n))                                                        \
    static void use_##name(lane_layout *layout) {                                                  \
        use_moves_4x2_##name(layout);                                                              \
        layout->mul_raw = mul_##name, layout->mix = mix_##name, layout->xdbladd = xdbladd_##name;  \
        layout->ladder = ladder_##name, layout->three_point_ladder = three_points_##name;          \
    }

#if SPECIALISED
DEFINE_FP2(5, 5, NULL)
DEFINE_FP2(6, 6, mul_6)
DEFINE_FP2(7, 7, mul_7)
DEFINE_FP2(8, 8, mul_8)
DEFINE_FP2(9, 9, mul_9)
DEFINE_FP2(10, 10, mul_10)
#else
DEFINE_FP2(any, F->words / 2, mul_any)
#endif

void NAMED(install_unrolled_fp2)(lane_field *L) {
#if SPECIALISED
    static void (*const by_width[])(lane_layout *) = {use_5, use_6, use_7, use_8, use_9, use_10};
    by_width[L->single.words - FEWEST_LIMBS](&L->fp2.paired);
#else
    use_any(&L->fp2.paired);
#endif
}

#endif
