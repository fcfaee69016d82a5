/* Fp2 with lanes. A vector of it is a vector of real parts followed by one of imaginary parts. */
#include "field_lanes.h"
#include "xmul_lanes.h"

static const lane_field *lanes_of(const field *F) {
    return LANES_OF(F, single2);
}

static void gather(const field *F, fe *r, const fe *const *values, size_t count) {
    const field *B = &lanes_of(F)->single;
    const fe *imaginary[MAX_LANES];
    for (size_t i = 0; i < count; i++)
        imaginary[i] = values[i] + B->words;
    B->simd->gather(B, r, values, count);
    B->simd->gather(B, r + B->vector->words, imaginary, count);
}

static void scatter(const field *F, fe *const *values, const fe *a, size_t count) {
    const field *B = &lanes_of(F)->single;
    fe *imaginary[MAX_LANES];
    for (size_t i = 0; i < count; i++)
        imaginary[i] = values[i] + B->words;
    B->simd->scatter(B, values, a, count);
    B->simd->scatter(B, imaginary, a + B->vector->words, count);
}

static void shuffle(const field *F, fe *r, const fe *a, const fe *b, lane_map from) {
    const lane_field *L = lanes_of(F);
    for (size_t at = 0; at < L->fp2.full.words; at += L->fp.full.words)
        L->fp.full.shuffle(&L->single, r + at, a + at, b + at, from);
}

/* In Fp. b points at a lane. */
static void dot_at_lane(const field *W, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                        ptrdiff_t b_step, size_t n) {
    lanes_any_dot(LANES_OF(W, vector), r, a, a_step, b, b_step, n, true, 1);
}

static void dot_lane(const field *F, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                     ptrdiff_t b_step, size_t n, unsigned lane) {
    const lane_field *L = lanes_of(F);
    if (has_quadratic_dot(L->unit, L->single.words)) {
        lanes_any_dot(L, r, a, a_step, b + lane, b_step, n, true, 2);
        return;
    }
    quadratic_dot_by(&L->vector, dot_at_lane, r, a, a_step, b + lane, b_step, n);
}

static void karatsuba_dot(const field *W, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                          ptrdiff_t b_step, size_t n) {
    lanes_any_dot(LANES_OF(W, vector2), r, a, a_step, b, b_step, n, false, 2);
}

/* A square by two products in Fp would need a tight operand. */
static void karatsuba_sqr(const field *W, fe *r, const fe *a) {
    W->mul(W, r, a, a);
}

static void use_karatsuba(field *W, karatsuba_routines routines) {
    W->mul = routines.mul, W->sqr = karatsuba_sqr, W->dot = karatsuba_dot;
    W->hadamard = routines.hadamard;
    W->is_within = quadratic_parts_within;
}

void lanes_init_quadratic(lane_field *L, const lane_code *code) {
    field *W = field_init_quadratic(&L->vector2, &L->vector);
    if (L->karatsuba.mul)
        use_karatsuba(W, L->karatsuba);

    field *F = field_init_quadratic(&L->single2, &L->single);
    F->lanes = L->single.lanes;
    F->vector = W;
    F->simd = &L->fp2.moves;
    F->curve = &L->fp2.curve;
    if (L->single.words <= LARGEST_ON_STACK)
        lanes_serve_single_values(F);

    simd_winograd *const winograd = L->karatsuba.winograd ? L->karatsuba.winograd : winograd_by_dot;
    L->fp2.moves = (simd_moves){gather, scatter, shuffle, dot_lane, winograd};
    L->fp2.curve = lane_curve_routines();
    L->fp2.full = (lane_layout){F->lanes, W->words, gather, scatter, .shuffle = shuffle};
    code->install_fp2(L);
}
