/* The entry points of Fp's routines, by width. */
#include "fp2_winograd.h"
#include "wide.h"
#include "xdbladd_body.h"

static void select_lanes(const field *W, fe *r, instance_mask mask, const fe *if_true,
                         const fe *if_false, size_t n) {
    select_vectors(r, v_from_map(mask.bytes), if_true, if_false, n * W->words / VECTOR_LANES);
}

static void swap_lanes(const field *W, instance_mask mask, fe *a, fe *b, size_t n) {
    swap_vectors(v_from_map(mask.bytes), a, b, n * W->words / VECTOR_LANES);
}

/* These two serve any layout, of Fp or Fp2. */
static void xdbladd_by_calls(const field *F, const xdbladd *w) {
    run_xdbladd((xdbladd_code){F, BY_CALLS, .layout = w->layout}, w, MIXED);
}

static void ladder_by_calls(const field *F, const xdbladd *w, const limb *k, size_t bits) {
    run_ladder((xdbladd_code){F, BY_CALLS, .layout = w->layout}, *w, w->layout->values, k, bits);
}

/* `width` is the number of limbs, or 0 for any. L is the lane_field. */
#define LIMBS(L, width) ((width) ? (size_t)(width) : (L)->single.words)
#define OF_VECTOR LANES_OF(W, vector)
#define OF_SINGLE LANES_OF(F, single)

#define DEFINE_PRODUCTS_8X1(name, width)                                                           \
    static void mul_##name(const field *W, fe *r, const fe *a, const fe *b) {                      \
        mul_8x1(OF_VECTOR, r, a, b, LIMBS(OF_VECTOR, width), true);                                \
    }                                                                                              \
    static void mul_raw_##name(const field *F, fe *r, const fe *a, const fe *b) {                  \
        mul_8x1(OF_SINGLE, r, a, b, LIMBS(OF_SINGLE, width), false);                               \
    }                                                                                              \
    static void sqr_##name(const field *W, fe *r, const fe *a) {                                   \
        sqr_8x1(OF_VECTOR, r, a, LIMBS(OF_VECTOR, width));                                         \
    }                                                                                              \
    static void short_dot_##name(const lane_field *L, fe *r, const fe *a, ptrdiff_t a_step,        \
                                 const fe *b, ptrdiff_t b_step, size_t count, bool one_lane) {     \
        const size_t n = LIMBS(L, width);                                                          \
        if (one_lane)                                                                              \
            dot_8x1(L, r, a, a_step, (operand){LIMBS_OF(b), true}, b_step, count, n);              \
        else                                                                                       \
            dot_8x1(L, r, a, a_step, (operand){LIMBS_OF(b), false}, b_step, count, n);             \
    }

static void mul_any(const field *W, fe *r, const fe *a, const fe *b) {
    wide_8x1(OF_VECTOR, r, &ONE_TERM(a, b, false), true);
}

static void mul_raw_any(const field *F, fe *r, const fe *a, const fe *b) {
    wide_8x1(OF_SINGLE, r, &ONE_TERM(a, b, false), false);
}

static void sqr_any(const field *W, fe *r, const fe *a) {
    wide_8x1(OF_VECTOR, r, &ONE_TERM(a, a, true), true);
}

static void short_dot_any(const lane_field *L, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                          ptrdiff_t b_step, size_t count, bool one_lane) {
    const size_t lane = (uintptr_t)b / sizeof(limb) % VECTOR_LANES;
    terms x = {one_lane ? v_all(lane) : LANE_NUMBERS,
               (const vec *)(b - lane),
               (const vec *)a,
               b_step / VECTOR_LANES,
               a_step / VECTOR_LANES,
               (ptrdiff_t)count,
               false};
    wide_8x1(L, r, &x, true);
}

/* All but the products, which must come first. */
#define DEFINE_8X1(name, width)                                                                    \
    static void add_##name(const field *W, fe *r, const fe *a, const fe *b) {                      \
        add_8x1(OF_VECTOR, r, a, b, LIMBS(OF_VECTOR, width), false);                               \
    }                                                                                              \
    static void sub_##name(const field *W, fe *r, const fe *a, const fe *b) {                      \
        add_8x1(OF_VECTOR, r, a, b, LIMBS(OF_VECTOR, width), true);                                \
    }                                                                                              \
    static void hadamard_##name(const field *W, fe *r, const fe *a, const fe *b) {                 \
        hadamard_8x1(OF_VECTOR, r, a, b, LIMBS(OF_VECTOR, width));                                 \
    }                                                                                              \
    static void mix_##name(const field *F, fe *r, const fe *a, const fe *b, const lane_mix *how) { \
        mix_and_carry(OF_SINGLE, r, a, b, expand_mix(how, VECTOR_LANES), LIMBS(OF_SINGLE, width)); \
    }                                                                                              \
    static void shuffle_##name(const field *F, fe *r, const fe *a, const fe *b, lane_map from) {   \
        permute_vectors(r, a, b, v_from_map(from), LIMBS(OF_SINGLE, width));                       \
    }                                                                                              \
    static void shuffle_if_##name(const field *F, fe *r, ct_mask mask, lane_map from) {            \
        permute_vectors_if(r, mask, v_from_map(from), LIMBS(OF_SINGLE, width));                    \
    }                                                                                              \
    static void gather_##name(const field *F, fe *r, const fe *const *values, size_t count) {      \
        gather_8x1(r, values, count, LIMBS(OF_SINGLE, width));                                     \
    }                                                                                              \
    static void scatter_##name(const field *F, fe *const *values, const fe *a, size_t count) {     \
        scatter_8x1(values, a, count, LIMBS(OF_SINGLE, width));                                    \
    }                                                                                              \
    static void use_8x1_##name(lane_field *L) {                                                    \
        field *W = &L->vector;                                                                     \
        W->mul = mul_##name, W->sqr = sqr_##name;                                                  \
        W->add = add_##name, W->sub = sub_##name, W->hadamard = hadamard_##name;                   \
        L->dots[0] = short_dot_##name;                                                             \
        L->fp.full = (lane_layout){                                                                \
            VECTOR_LANES,      W->words,       gather_##name, scatter_##name,   shuffle_##name,    \
            shuffle_if_##name, mul_raw_##name, mix_##name,    xdbladd_by_calls, ladder_by_calls};  \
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
    }

#define DEFINE_IN_REGISTERS(name, width) DEFINE_PRODUCTS_8X1(name, width) DEFINE_8X1(name, width)

DEFINE_8X1(any, 0)
DEFINE_QUADRATIC(5)
DEFINE_QUADRATIC(6)
#if SPECIALISED
DEFINE_IN_REGISTERS(5, 5)
DEFINE_IN_REGISTERS(6, 6)
DEFINE_IN_REGISTERS(8, 8)
DEFINE_IN_REGISTERS(10, 10)
#else
DEFINE_IN_REGISTERS(small, 0)
#endif

static void install_8x1(lane_field *L) {
    const size_t n = L->single.words;
    if (n > LARGEST_IN_REGISTERS)
        use_8x1_any(L);
    else
#if SPECIALISED
        (n == 5 ? use_8x1_5 : n == 6 ? use_8x1_6 : n == 8 ? use_8x1_8 : use_8x1_10)(L);
#else
        use_8x1_small(L);
#endif
    L->vector.select = select_lanes, L->vector.swap_if = swap_lanes;
    L->dots[1] = n == 5 ? quadratic_dot_5 : n == 6 ? quadratic_dot_6 : NULL;
    L->fp2_winograd = n == 5 ? winograd_5 : n == 6 ? winograd_6 : NULL;
}

#if VECTOR_LANES == 8

#define DEFINE_4X2(name, width)                                                                    \
    static void mul_4x2_##name(const field *F, fe *r, const fe *a, const fe *b) {                  \
        mul_4x2(OF_SINGLE, r, a, b, (width) / 2);                                                  \
    }                                                                                              \
    static void mix_4x2_##name(const field *F, fe *r, const fe *a, const fe *b,                    \
                               const lane_mix *how) {                                              \
        mix_4x2(OF_SINGLE, r, a, b, how, (width) / 2, false);                                      \
    }                                                                                              \
    DEFINE_MOVES_4X2(name, (width) / 2)                                                            \
    static const lane_layout layout_##name = {                                                     \
        4, 0, MOVES_4X2(name), mul_4x2_##name, mix_4x2_##name, xdbladd_by_calls, ladder_by_calls};

DEFINE_4X2(10, 10)
DEFINE_4X2(20, 20)

/* For 10 limbs, whose products are short enough to gain from inlining. */
static void inlined_ladder(const field *F, const xdbladd *w, const limb *k, size_t bits) {
    run_inlined_ladder((xdbladd_code){F, FP_4X2, 5, NULL, NULL, NULL}, w, k, bits, false);
}

static void install_4x2(lane_field *L) {
    const size_t n = L->single.words;
    if (lanes_have_4x2(L->single.mod.bits, 2))
        NAMED(install_fp2_4x2)(L);
    if (!lanes_have_4x2(L->single.mod.bits, 1))
        return;
    lane_layout *layout = &L->fp.four_way;
    *layout = n == 10 ? layout_10 : layout_20;
    layout->words = L->vector.words / 2;
    if (n == 10)
        layout->ladder = inlined_ladder;
    NAMED(install_dacs_1)(L);
    NAMED(install_dacs_2)(L);
}

#else

/* Four lanes hold four values as they are. */
static void install_4x2(lane_field *L) {
    (void)L;
}

#endif

const lane_code NAMED(lane_code) = {VECTOR_LANES, install_8x1, install_4x2};
