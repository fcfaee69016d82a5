#include "emulated_lanes.h"

#include "simd.h"
#include "x_only.h"

/* A vector is its lanes' values, one after another. */
typedef struct emulated_field {
    field vector; /* first, so that its routines find the rest */
    const field *single;
    limb constants[];
} emulated_field;

enum { CONSTANTS = 3 }; /* as field_init_common wants them */

static const field *single_of(const field *W) {
    return ((const emulated_field *)W)->single;
}

static void each(const field *W, field_binary *routine, fe *r, const fe *a, const fe *b) {
    for (size_t at = 0; at < W->words; at += single_of(W)->words)
        routine(single_of(W), r + at, a + at, b + at);
}

static void mul(const field *W, fe *r, const fe *a, const fe *b) {
    each(W, single_of(W)->mul, r, a, b);
}

static void add(const field *W, fe *r, const fe *a, const fe *b) {
    each(W, single_of(W)->add, r, a, b);
}

static void sub(const field *W, fe *r, const fe *a, const fe *b) {
    each(W, single_of(W)->sub, r, a, b);
}

static void hadamard(const field *W, fe *r, const fe *a, const fe *b) {
    add(W, r, a, b);
    sub(W, r + W->words, a, b);
}

static void sqr(const field *W, fe *r, const fe *a) {
    for (size_t at = 0; at < W->words; at += single_of(W)->words)
        fe_sqr(single_of(W), r + at, a + at);
}

static void inv(const field *W, fe *r, const fe *a) {
    for (size_t at = 0; at < W->words; at += single_of(W)->words)
        single_of(W)->inv(single_of(W), r + at, a + at);
}

static void dot(const field *W, fe *r, const fe *a, ptrdiff_t a_step, const fe *b, ptrdiff_t b_step,
                size_t n) {
    for (size_t at = 0; at < W->words; at += single_of(W)->words)
        fe_dot(single_of(W), r + at, a + at, a_step, b + at, b_step, n);
}

static instance_mask test_each(const field *W, field_test *test, const fe *a) {
    const field *F = single_of(W);
    instance_mask all = {0};
    for (unsigned i = 0; i < W->instances; i++)
        all = mask_or(all, mask_for_instance(i, mask_at(test(F, a + i * F->words), 0)));
    return all;
}

static instance_mask is_square(const field *W, const fe *a) {
    return test_each(W, single_of(W)->is_square, a);
}

static instance_mask is_zero(const field *W, const fe *a) {
    return test_each(W, single_of(W)->is_zero, a);
}

static ct_mask is_within(const field *W, const fe *a, fe_range range) {
    ct_mask within = CT_TRUE;
    for (size_t at = 0; at < W->words; at += single_of(W)->words)
        within &= single_of(W)->is_within(single_of(W), a + at, range);
    return within;
}

static void load(const field *W, fe *r, const limb *plain) {
    const field *F = single_of(W);
    const size_t n = F->mod.plain_limbs;
    limb *own = (limb *)FE_ON_STACK(F, 1);
    for (size_t i = 0; i < W->instances; i++) {
        for (size_t part = 0; part < F->degree; part++)
            memcpy(own + part * n, plain + (part * W->instances + i) * n, n * sizeof *own);
        F->load(F, r + i * F->words, own);
    }
}

static void store(const field *W, limb *plain, const fe *a) {
    const field *F = single_of(W);
    const size_t n = F->mod.plain_limbs;
    limb *own = (limb *)FE_ON_STACK(F, 1);
    for (size_t i = 0; i < W->instances; i++) {
        F->store(F, own, a + i * F->words);
        for (size_t part = 0; part < F->degree; part++)
            memcpy(plain + (part * W->instances + i) * n, own + part * n, n * sizeof *own);
    }
}

static void select_each(const field *W, fe *r, instance_mask mask, const fe *if_true,
                        const fe *if_false, size_t n) {
    const size_t w = single_of(W)->words;
    for (size_t at = 0; at < n * W->words; at += w)
        limbs_select(LIMBS_OF(r + at), mask_at(mask, (unsigned)(at % W->words / w)),
                     LIMBS_OF(if_true + at), LIMBS_OF(if_false + at), w);
}

static void swap_each(const field *W, instance_mask mask, fe *a, fe *b, size_t n) {
    const size_t w = single_of(W)->words;
    for (size_t at = 0; at < n * W->words; at += w)
        limbs_swap_if(mask_at(mask, (unsigned)(at % W->words / w)), LIMBS_OF(a + at),
                      LIMBS_OF(b + at), w);
}

static void gather(const field *F, fe *r, const fe *const *values, size_t count) {
    for (size_t i = 0; i < F->lanes; i++)
        fe_copy(F, r + i * F->words, values[MIN(i, count - 1)], 1);
}

static void scatter(const field *F, fe *const *values, const fe *a, size_t count) {
    for (size_t i = 0; i < count; i++)
        fe_copy(F, values[i], a + i * F->words, 1);
}

static void shuffle(const field *F, fe *r, const fe *a, const fe *b, lane_map from) {
    fe *moved = FE_ON_STACK(F->vector, 1);
    for (size_t i = 0; i < F->lanes; i++) {
        const size_t source = from >> 8 * i & 0xff;
        fe_copy(F, moved + i * F->words, (source < F->lanes ? a : b) + source % F->lanes * F->words,
                1);
    }
    fe_copy(F->vector, r, moved, 1);
}

static void dot_lane(const field *F, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                     ptrdiff_t b_step, size_t n, unsigned lane) {
    fe *sums = FE_ON_STACK(F->vector, 1);
    for (size_t at = 0; at < F->vector->words; at += F->words)
        fe_dot(F, sums + at, a + at, a_step, b + lane * F->words, b_step, n);
    fe_copy(F->vector, r, sums, 1);
}

size_t emulated_lanes_words(const field *F, unsigned lanes) {
    return sizeof(emulated_field) / sizeof(limb) + CONSTANTS * F->words * lanes;
}

void emulate_lanes(field *F, limb *room, unsigned lanes) {
    static const simd_moves moves = {gather, scatter, shuffle, dot_lane, winograd_by_dot};
    emulated_field *E = memset(room, 0, emulated_lanes_words(F, lanes) * sizeof *room);
    field *W = &E->vector;
    E->single = F;
    field_init_common(W, F->mod.p, F->mod.bits, F->mod.limbs, lanes * F->words, E->constants);
    W->degree = F->degree, W->instances = lanes;
    W->mul = mul, W->add = add, W->sub = sub, W->hadamard = hadamard;
    W->sqr = sqr, W->dot = dot, W->inv = inv;
    W->is_square = is_square, W->is_zero = is_zero, W->is_within = is_within;
    W->load = load, W->store = store;
    W->select = select_each, W->swap_if = swap_each;
    W->curve = &x_only_routines;
    F->lanes = lanes, F->vector = W, F->simd = &moves;
    gather(F, (fe *)E->constants, &F->one, 1);
}
