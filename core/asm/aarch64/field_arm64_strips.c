/* A product is formed whole, then reduced. Both steps are cut into strips (arm64_strips.py). A row
 * of a strip has the same overhead at any width, so all but the last strip are as wide as can be.
 * Below, B = 2^64. */
#include "field_arm64.h"

/* From arm64_passes.py. r = a + b or a - b, where b has n limbs, and a and r have `more` besides.
 * The sum returns its carry, and the difference a mask of its borrow. */
limb isomt_arm64_limbs_add(limb *r, const limb *a, const limb *b, size_t n, size_t more);
ct_mask isomt_arm64_limbs_sub(limb *r, const limb *a, const limb *b, size_t n, size_t more);
/* r = a + (b & mask), mod B^n. */
void isomt_arm64_limbs_add_masked(limb *r, const limb *a, const limb *b, size_t n, ct_mask mask);
/* t = 2t + the sum of a[i]^2 B^(2i) over i < n, mod B^(2n). Needs n >= 1. */
void isomt_arm64_add_diagonal(limb *t, const limb *a, size_t n);

/* From arm64_strips.py, which has their contracts. */
typedef limb product_strip(limb *t, const limb *stream, size_t n, limb carry, const limb *block);
typedef limb triangle_strip(limb *t, const limb *stream, size_t n, limb carry);
typedef limb reduction_strip(limb *t, const limb *p, size_t n, limb carry, limb neg_inverse);

#define WIDTHS(W) W(1) W(2) W(3) W(4) W(5) W(6) W(7) W(8) W(9) W(10)
#define DECLARE(k)                                                                                 \
    product_strip isomt_arm64_product_##k;                                                         \
    triangle_strip isomt_arm64_triangle_##k;                                                       \
    reduction_strip isomt_arm64_reduction_##k;
WIDTHS(DECLARE)

#define PRODUCT(k) [k] = isomt_arm64_product_##k,
#define TRIANGLE(k) [k] = isomt_arm64_triangle_##k,
#define REDUCTION(k) [k] = isomt_arm64_reduction_##k,
static product_strip *const products[] = {WIDTHS(PRODUCT)};
static triangle_strip *const triangles[] = {WIDTHS(TRIANGLE)};
static reduction_strip *const reductions[] = {WIDTHS(REDUCTION)};

enum {
    WIDEST = sizeof products / sizeof *products - 1,
    /* The widths from which Karatsuba's method is quicker, as perf/arm64-model has it. */
    KARATSUBA_PRODUCT = 24,
    KARATSUBA_SQUARE = 56,
};

static size_t strip_width(size_t left) {
    return MIN(left, (size_t)WIDEST);
}

/* t[0 .. n + m) += the m limbs of the stream times n limbs of `blocks`, in strips of at most
 * `widest` limbs. Returns the carry. */
static inline limb add_product(limb *t, const limb *stream, size_t m, const limb *blocks, size_t n,
                               size_t widest) {
    limb carry = 0;
    for (size_t i = 0; i < n; i += widest)
        carry = products[MIN(n - i, widest)](t + i, stream, m, carry, blocks + i);
    return carry;
}

/* t = a b, in 2n limbs. If a is b, it takes about half as many limb products. */
static void multiply(limb *t, const limb *a, const limb *b, size_t n);

/* With a = a0 + a1 B^h, the middle a0 b1 + a1 b0 is (a0 + a1)(b0 + b1) - a0 b0 - a1 b1. */
static void multiply_by_karatsuba(limb *t, const limb *a, const limb *b, size_t n) {
    const size_t h = n / 2, high = n - h, sum = high + 1;
    limb *middle = __builtin_alloca(2 * sum * sizeof *middle);
    limb *a_sum = t, *b_sum = a == b ? t : t + sum; /* until the outer products are written */
    a_sum[high] = isomt_arm64_limbs_add(a_sum, a + h, a, h, high - h);
    if (a != b)
        b_sum[high] = isomt_arm64_limbs_add(b_sum, b + h, b, h, high - h);
    multiply(middle, a_sum, b_sum, sum);
    multiply(t, a, b, h);
    multiply(t + 2 * h, a + h, b + h, high);
    isomt_arm64_limbs_sub(middle, middle, t, 2 * h, 2 * (sum - h));
    isomt_arm64_limbs_sub(middle, middle, t + 2 * h, 2 * high, 2);
    isomt_arm64_limbs_add(t + h, t + h, middle, 2 * sum, h - 2);
}

static void multiply(limb *t, const limb *a, const limb *b, size_t n) {
    if (n >= (a == b ? KARATSUBA_SQUARE : KARATSUBA_PRODUCT)) {
        multiply_by_karatsuba(t, a, b, n);
        return;
    }
    memset(t, 0, 2 * n * sizeof *t);
    if (a != b) {
        add_product(t, a, n, b, n, WIDEST);
        return;
    }
    for (size_t i = 0; i < n;
         i += WIDEST) /* each ends in limbs that are still 0, so none carries */
        triangles[strip_width(n - i)](t + 2 * i, a + i, n - i, 0);
    isomt_arm64_add_diagonal(t, a, n);
}

/* Montgomery's reduction: t[n .. 2n) = t/R mod p, up to a multiple of p. Returns the carry. Where
 * p + 1 ends in z zero limbs, any z limbs of t are their own quotients q, and q p is q (p + 1) - q.
 */
static limb divide_by_r(const field *F, limb *t) {
    const modulus *mod = &F->mod;
    const size_t n = mod->limbs, z = arm64_skipped_limbs(n, zero_limbs_of(mod));
    if (z > 0)
        return add_product(t + z, ((const scalar_field *)F)->p_plus_one + z, n - z, t, n,
                           strip_width(z));
    limb carry = 0;
    for (size_t i = 0; i < n; i += WIDEST)
        carry = reductions[strip_width(n - i)](t + i, mod->p, n, carry, mod->neg_inverse);
    return carry;
}

/* r = a - b mod p, for any a - b in [-p, p). */
static void subtract(const modulus *mod, fe *r, const limb *a, const limb *b) {
    const ct_mask borrow = isomt_arm64_limbs_sub(LIMBS_OF(r), a, b, mod->limbs, 0);
    isomt_arm64_limbs_add_masked(LIMBS_OF(r), LIMBS_OF(r), mod->p, mod->limbs, borrow);
}

static void sub(const field *F, fe *r, const fe *a, const fe *b) {
    subtract(&F->mod, r, LIMBS_OF(a), LIMBS_OF(b));
}

static void add(const field *F, fe *r, const fe *a, const fe *b) {
    isomt_arm64_limbs_add(LIMBS_OF(r), LIMBS_OF(a), LIMBS_OF(b), F->mod.limbs, 0);
    subtract(&F->mod, r, LIMBS_OF(r), F->mod.p);
}

/* The portable `sqr` calls this with a = b. */
static void mul(const field *F, fe *r, const fe *a, const fe *b) {
    limb t[2 * MAX_LIMBS];
    multiply(t, LIMBS_OF(a), LIMBS_OF(b), F->mod.limbs);
    divide_by_r(F, t);
    subtract(&F->mod, r, t + F->mod.limbs, F->mod.p);
}

static void dot(const field *F, fe *r, const fe *a, ptrdiff_t a_step, const fe *b, ptrdiff_t b_step,
                size_t terms) {
    const modulus *mod = &F->mod;
    const size_t n = mod->limbs;
    limb t[2 * MAX_LIMBS + 1], term[2 * MAX_LIMBS], carries = 0;
    multiply(t, LIMBS_OF(a), LIMBS_OF(b), n);
    for (ptrdiff_t j = 1; j < (ptrdiff_t)terms; j++) {
        const limb *x = LIMBS_OF(a + j * a_step), *y = LIMBS_OF(b + j * b_step);
        if (n < KARATSUBA_PRODUCT) {
            carries += add_product(t, x, n, y, n, WIDEST);
        } else {
            multiply(term, x, y, n);
            carries += isomt_arm64_limbs_add(t, t, term, 2 * n, 0);
        }
    }
    t[2 * n] = carries + divide_by_r(F, t);
    if (terms > mod->reciprocal >> 32) { /* otherwise terms p <= R, and the value is below 2p */
        const limb quotient = scalar_quotient(mod, t + n, n);
        products[1](t + n, mod->neg_p, n, 0, &quotient);
    }
    subtract(mod, r, t + n, mod->p);
}

void field_use_arm64_strips(field *F) {
    F->add = add, F->sub = sub, F->mul = mul, F->dot = dot;
}
