#include "field_quadratic.h"

#include "simd.h"

static const field *base_of(const field *F) {
    return ((const quadratic_field *)F)->base;
}

static void add(const field *F, fe *r, const fe *a, const fe *b) {
    const field *B = base_of(F);
    fe_add(B, r, a, b);
    fe_add(B, r + B->words, a + B->words, b + B->words);
}

static void sub(const field *F, fe *r, const fe *a, const fe *b) {
    const field *B = base_of(F);
    fe_sub(B, r, a, b);
    fe_sub(B, r + B->words, a + B->words, b + B->words);
}

/* Products here are dot products below, so nothing may be loose. */
static void hadamard(const field *F, fe *r, const fe *a, const fe *b) {
    add(F, r, a, b);
    sub(F, r + F->words, a, b);
}

/* (a0 + a1) (a0 - a1) + 2 a0 a1 i. */
static void sqr(const field *F, fe *r, const fe *a) {
    const field *B = base_of(F);
    const size_t w = B->words;
    fe *t = FE_ON_STACK(B, 2);
    fe_hadamard(B, t, a, a + w);
    fe_mul(B, r + w, a, a + w);
    fe_mul(B, r, t, t + w);
    fe_add(B, r + w, r + w, r + w);
}

/* Both parts are dot products of b with neighbours in (-a1, a0, a1), taken backwards. */
static void mul(const field *F, fe *r, const fe *a, const fe *b) {
    const field *B = base_of(F);
    const ptrdiff_t w = (ptrdiff_t)B->words;
    if (a == b) {
        sqr(F, r, a);
        return;
    }
    const fe *copied = r == b ? b : a, *other = r == b ? a : b;
    fe *t = FE_ON_STACK(B, 3);
    fe_sub(B, t, B->zero, copied + w);
    fe_copy(F, t + w, copied, 1);
    fe_dot(B, r, other, w, t + w, -w, 2);
    fe_dot(B, r + w, other, w, t + 2 * w, -w, 2);
}

/* Only the last product writes r, which may be an input. */
void quadratic_dot_by(const field *B, field_dot *base_dot, fe *r, const fe *a, ptrdiff_t a_step,
                      const fe *b, ptrdiff_t b_step, size_t n) {
    const size_t w = B->words;
    fe *imaginary = FE_ON_STACK(B, 2), *t = imaginary + w;
    base_dot(B, imaginary, a, a_step, b + w, b_step, n);
    base_dot(B, t, a + w, a_step, b, b_step, n);
    fe_add(B, imaginary, imaginary, t);
    base_dot(B, t, a + w, a_step, b + w, b_step, n);
    base_dot(B, r, a, a_step, b, b_step, n);
    fe_sub(B, r, r, t);
    fe_copy(B, r + w, imaginary, 1);
}

static void dot(const field *F, fe *r, const fe *a, ptrdiff_t a_step, const fe *b, ptrdiff_t b_step,
                size_t n) {
    quadratic_dot_by(base_of(F), base_of(F)->dot, r, a, a_step, b, b_step, n);
}

static void load(const field *F, fe *r, const limb *plain) {
    const field *B = base_of(F);
    B->load(B, r, plain);
    B->load(B, r + B->words, plain + plain_words(B));
}

static void store(const field *F, limb *plain, const fe *a) {
    const field *B = base_of(F);
    B->store(B, plain, a);
    B->store(B, plain + plain_words(B), a + B->words);
}

static instance_mask is_zero(const field *F, const fe *a) {
    const field *B = base_of(F);
    return mask_and(B->is_zero(B, a), B->is_zero(B, a + B->words));
}

ct_mask quadratic_parts_within(const field *F, const fe *a, fe_range range) {
    const field *B = base_of(F);
    return B->is_within(B, a, range) & B->is_within(B, a + B->words, range);
}

static ct_mask is_within(const field *F, const fe *a, fe_range range) {
    (void)range;
    return quadratic_parts_within(F, a, TIGHT);
}

static void norm(const field *B, fe *r, const fe *a) {
    fe_dot(B, r, a, (ptrdiff_t)B->words, a, (ptrdiff_t)B->words, 2);
}

/* The conjugate over the norm. */
static void inv(const field *F, fe *r, const fe *a) {
    const field *B = base_of(F);
    fe *t = FE_ON_STACK(B, 1);
    norm(B, t, a);
    B->inv(B, t, t);
    fe_mul(B, r, a, t);
    fe_sub(B, t, B->zero, t);
    fe_mul(B, r + B->words, a + B->words, t);
    ct_wipe(t, B->words * sizeof *t);
}

static instance_mask is_square(const field *F, const fe *a) {
    const field *B = base_of(F);
    fe *t = FE_ON_STACK(B, 1);
    norm(B, t, a);
    return B->is_square(B, t);
}

/* The base's `select` and `swap_if` need only F->words, and its constants are followed by zeros. */
field *field_init_quadratic(quadratic_field *Q, const field *base) {
    field *F = &Q->fp2;
    *Q = (quadratic_field){*base, base};
    F->words = 2 * base->words;
    F->degree = 2;
    F->mul = mul, F->sqr = sqr, F->dot = dot;
    F->add = add, F->sub = sub, F->hadamard = hadamard;
    F->inv = inv, F->is_square = is_square, F->is_zero = is_zero;
    F->load = load, F->store = store, F->is_within = is_within;
    simd_use_one_lane(F);
    return F;
}
