/* Fp and Fp2 on 9 limbs or more. A product is formed whole, then reduced. Both steps take blocks
 * (adx_blocks.py) where those fit, and else strips (adx_strips.py), whose widths add up to the
 * exact number of limbs. Below, B = 2^64. */
#include "adx_passes.h"
#include "field_adx.h"

/* From adx_blocks.py, which has their contracts. A square ignores b. */
typedef void block_product(limb *t, const limb *a, const limb *b);
typedef limb block_add_product(limb *t, const limb *a, const limb *b, limb carry);

#define BLOCK_WIDTHS(WIDTH) WIDTH(10) WIDTH(12) WIDTH(14) WIDTH(16)

#define DECLARE_BLOCK(k)                                                                           \
    block_product isomt_adx_product_##k, isomt_adx_square_##k;                                     \
    block_add_product isomt_adx_add_product_##k;
BLOCK_WIDTHS(DECLARE_BLOCK)
block_product isomt_adx_product_32, isomt_adx_square_32;
limb isomt_adx_reduction_16(limb *t, const limb *p, limb neg_inverse);

#define BLOCK_ROW(k) [k] = {isomt_adx_product_##k, isomt_adx_square_##k, isomt_adx_add_product_##k},

/* By limbs. What the assembly lacks is NULL. */
static const struct block_routines {
    block_product *product, *square;
    block_add_product *add_product;
} blocks[MAX_LIMBS + 1] = {
    BLOCK_WIDTHS(BLOCK_ROW)[32] = {.product = isomt_adx_product_32, .square = isomt_adx_square_32}};

/* From adx_strips.py, which has their contracts. */
typedef void strip_product(limb *t, const limb *stream, const limb *block, size_t n);
typedef void strip_triangle(limb *t, const limb *a, size_t n);
typedef limb strip_reduction(limb *t, const limb *p, limb neg_inverse, size_t n, limb carry);
typedef limb strip_multiple(limb *t, const limb *stream, const limb *block, size_t n, limb carry);

#define STRIP_WIDTHS(WIDTH) WIDTH(5) WIDTH(6) WIDTH(7) WIDTH(8) WIDTH(9) WIDTH(10)

#define DECLARE(k)                                                                                 \
    strip_product isomt_adx_strip_product_##k;                                                     \
    strip_triangle isomt_adx_strip_triangle_##k;                                                   \
    strip_reduction isomt_adx_strip_reduction_##k;
STRIP_WIDTHS(DECLARE)

#define ROW(k)                                                                                     \
    [k] = {isomt_adx_strip_product_##k, isomt_adx_strip_triangle_##k,                              \
           isomt_adx_strip_reduction_##k},

static const struct strip_routines {
    strip_product *product;
    strip_triangle *triangle;
    strip_reduction *reduction;
} strips[] = {STRIP_WIDTHS(ROW)};

#define MULTIPLE_WIDTHS(WIDTH) WIDTH(3) WIDTH(4) STRIP_WIDTHS(WIDTH)
#define DECLARE_MULTIPLE(k) strip_multiple isomt_adx_strip_multiple_##k;
MULTIPLE_WIDTHS(DECLARE_MULTIPLE)
#define MULTIPLE_ROW(k) [k] = isomt_adx_strip_multiple_##k,
static strip_multiple *const multiples[] = {MULTIPLE_WIDTHS(MULTIPLE_ROW)};

enum {
    WIDEST_STRIP = 10,
    FOLD = 16,       /* the limbs that a reduction by blocks clears at a time */
    MOST_TERMS = 16, /* bounds the stack: Karatsuba's sums take 32 KiB at the widest */
};

#define LIMBS_ON_STACK(n) ((limb *)__builtin_alloca((n) * sizeof(limb)))

/* Room for a sum of products of n limbs: a limb for its carries, and one of 0. */
#define SUM_LIMBS(n) (2 * (n) + 2)

/* The next strip's width: the fewest strips for the limbs that are left, as even as can be. */
static size_t strip_width(size_t left) {
    if (left <= (size_t)2 * WIDEST_STRIP) /* spares the division where it would show */
        return left <= WIDEST_STRIP ? left : (left + 1) / 2;
    const unsigned count = ((unsigned)left + WIDEST_STRIP - 1) / WIDEST_STRIP;
    return ((unsigned)left + count - 1) / count;
}

/* The terms of a dot product. */
typedef struct terms {
    const limb *a, *b;
    ptrdiff_t a_step, b_step, count;
} terms;

/* Zeroes n limbs, rounded up to an even count. The barrier keeps the compiler from calling memset,
 * with which a product of 16 limbs takes 7% longer. */
static void clear(limb *t, size_t n) {
    for (size_t i = 0; i < n; i += 2) {
        t[i] = t[i + 1] = 0;
        __asm__ volatile("" ::: "memory");
    }
}

/* t += the terms, in n^2 limb products each. A strip serves every term before the next one begins,
 * so the limb that collects its carries starts at 0. */
static void add_by_strips(limb *t, const terms *x, size_t n) {
    for (size_t i = 0, k; i < n; i += k) {
        k = strip_width(n - i);
        for (ptrdiff_t j = 0; j < x->count; j++)
            strips[k].product(t + i, x->b + j * x->b_step, x->a + j * x->a_step + i, n);
    }
}

static void add_by_blocks(limb *t, const terms *x, size_t n) {
    for (ptrdiff_t j = 0; j < x->count; j++)
        t[2 * n] += blocks[n].add_product(t, x->a + j * x->a_step, x->b + j * x->b_step, 0);
}

/* t = a^2, in n(n + 1)/2 limb products. t starts at 0. */
static void square_by_strips(limb *t, const limb *a, size_t n) {
    for (size_t i = 0, k; i < n; i += k) {
        k = strip_width(n - i);
        strips[k].triangle(t + 2 * i, a + i, n - i);
    }
    isomt_adx_add_diagonal(t, a, n);
}

static bool is_squaring(const terms *x) {
    return x->count == 1 && x->a == x->b;
}

static void sum_by_karatsuba(limb *t, const terms *x, size_t n, limb addend);

/* Measured. The terms of a sum share most of its additions. */
static bool karatsuba_wins(const terms *x, size_t n) {
    return n >= (is_squaring(x) ? 64 : x->count > 2 ? 18 : 24);
}

/* t = addend + the sum of the terms, in SUM_LIMBS(n) limbs. Needs at most MOST_TERMS terms. With
 * one term the addend is 0. */
static inline void sum_products(limb *t, const terms *x, size_t n, limb addend) {
    if (blocks[n].product && x->count == 1) {
        t[2 * n] = t[2 * n + 1] = 0;
        (is_squaring(x) ? blocks[n].square : blocks[n].product)(t, x->a, x->b);
    } else if (karatsuba_wins(x, n)) {
        sum_by_karatsuba(t, x, n, addend);
    } else {
        clear(t, SUM_LIMBS(n));
        t[0] = addend;
        if (is_squaring(x))
            square_by_strips(t, x->a, n);
        else if (blocks[n].add_product)
            add_by_blocks(t, x, n);
        else
            add_by_strips(t, x, n);
    }
}

/* r[0 .. h) = the low h = ceil(n/2) limbs of a, less the others; r[h] = the borrow. */
static void subtract_halves(limb *r, const limb *a, size_t h, size_t n) {
    r[h] = isomt_adx_limbs_sub(r, a, a + h, n - h);
    if (n % 2 == 1)
        r[h - 1] = limb_sub(a[h - 1], 0, &r[h]);
}

/* With a = a0 + a1 B^h, the middle a0 b1 + a1 b0 is a0 b0 + a1 b1 - (a0 - a1)(b0 - b1). If those
 * differences are d - x B^h and e - y B^h, their product is d e - (x e + y d) B^h + x y B^(2h). No
 * product has a secret sign, so each of the three can be summed over all terms first. */
static void sum_by_karatsuba(limb *t, const terms *x, size_t n, limb addend) {
    const size_t h = (n + 1) / 2, above = 2 * n + 1 - h;
    const ptrdiff_t step = (ptrdiff_t)h + 1;
    limb *middle = LIMBS_ON_STACK(SUM_LIMBS(n) + 2 * (size_t)(x->count * step));
    limb *d = middle + SUM_LIMBS(n), *e = is_squaring(x) ? d : d + x->count * step;
    const terms high = {x->a + h, x->b + h, x->a_step, x->b_step, x->count};
    const terms differences = {d, e, step, step, x->count};
    for (ptrdiff_t j = 0; j < x->count; j++) {
        subtract_halves(d + j * step, x->a + j * x->a_step, h, n);
        if (e != d)
            subtract_halves(e + j * step, x->b + j * x->b_step, h, n);
    }

    /* What the low sum carries past B^(2h) is the high one's addend. Both cancel in the middle. */
    sum_products(t, x, h, addend);
    const limb carried = t[2 * h];
    sum_products(t + 2 * h, &high, n - h, carried);
    sum_products(middle, &differences, h, addend + carried);
    limb top = carried + (n % 2 == 0 ? t[4 * h] : 0) - middle[2 * h];
    top += isomt_adx_limbs_add_sub(middle, t, t + 2 * h, 2 * h, middle);
    for (ptrdiff_t j = 0; j < x->count; j++, d += step, e += step)
        top += isomt_adx_add_chosen(middle + h, e, d, h, d[h] << 63 | e[h]) - (d[h] & e[h]);
    middle[2 * h] = top;
    clear(middle + 2 * h + 1, above - (2 * h + 1));
    isomt_adx_limbs_add(t + h, t + h, middle, above);
}

/* Both add the multiple of p that clears the n low limbs of t, and return the carry out of its 2n.
 * The first takes n^2 + n limb products. */
static limb add_multiple_of_p(const modulus *mod, limb *t, size_t n) {
    limb carry = 0;
    for (size_t i = 0, k; i < n; i += k) {
        k = strip_width(n - i);
        carry = strips[k].reduction(t + i, mod->p, mod->neg_inverse, n, carry);
    }
    return carry;
}

/* Where p + 1 ends in z zero limbs, any z limbs of t are their own quotients q, and q p is
 * q (p + 1) - q. That takes n (n - z) limb products. */
static limb add_multiple_past_zeros(const limb *p_plus_one, limb *t, size_t n, size_t z) {
    if (n - z >= 3 && n - z <= WIDEST_STRIP) /* one strip, whose stream is its own output */
        return multiples[n - z](t + z, t, p_plus_one + z, n, 0);
    const unsigned widest = MIN((unsigned)z, WIDEST_STRIP);
    limb carry = 0;
    for (unsigned left = (unsigned)n, count = (left + widest - 1) / widest; left > 0; count--) {
        const unsigned k = (left + count - 1) / count;
        carry = multiples[k](t + z, p_plus_one + z, t, n - z, carry);
        t += k, left -= k;
    }
    return carry;
}

/* The same in Karatsuba's products of blocks, for n a multiple of FOLD. A block q of t is worth
 * q fold B^FOLD. That needs no quotients, but is a block longer than p, so the last block takes
 * Montgomery's step. If any block is folded, t/R grows by up to 2p and not by up to p. */
static limb add_multiple_by_blocks(const scalar_field *S, limb *t, size_t n) {
    const modulus *mod = &S->fp.mod;
    limb *const top = t + 2 * n;
    for (size_t left = n - FOLD; left > 0; left -= FOLD, t += FOLD) {
        limb carry = 0;
        for (size_t j = 0; j < n; j += FOLD)
            carry = isomt_adx_add_product_16(t + FOLD + j, t, S->fold + j, carry);
        for (limb *above = top - (left - FOLD); above < top; above++)
            *above = limb_add(*above, 0, &carry);
        *top += carry;
    }
    limb carry = isomt_adx_reduction_16(t, mod->p, mod->neg_inverse);
    for (size_t j = FOLD; j < n; j += FOLD)
        carry = isomt_adx_add_product_16(t + j, t, mod->p + j, carry);
    return carry;
}

/* A fold lets the quotient by p reach 2, which scalar_quotient finds only if p reaches well into
 * the upper half of its top limb. */
static bool can_fold(const modulus *mod) {
    return mod->limbs > FOLD && mod->limbs % FOLD == 0 && mod->p[mod->limbs - 1] >> 40 != 0;
}

/* r = t/R mod p, for t in 2n + 1 limbs, at most count p^2 or below p R. It takes n more limb
 * products if the quotient by p may pass 1. */
static void reduce(const field *F, fe *r, limb *t, size_t count) {
    const scalar_field *S = (const scalar_field *)F;
    const modulus *mod = &F->mod;
    const size_t n = mod->limbs, z = zero_limbs_of(mod);
    bool below_2p = count <= mod->reciprocal >> 32; /* then count p <= R */
    limb carry;
    if (adx_skips_zero_limbs(n, z)) {
        carry = add_multiple_past_zeros(S->p_plus_one, t, n, z);
    } else if (n == FOLD || can_fold(mod)) {
        carry = add_multiple_by_blocks(S, t, n);
        below_2p &= n == FOLD;
    } else {
        carry = add_multiple_of_p(mod, t, n);
    }
    t += n;
    if (below_2p) {
        isomt_adx_sub_any(F, r, (const fe *)t, (const fe *)mod->p);
    } else {
        t[n] += carry;
        isomt_adx_add_multiple(t, mod->neg_p, scalar_quotient(mod, t, n) + 1, n);
        isomt_adx_correct(F, r, (const fe *)t);
    }
}

static void mul(const field *F, fe *r, const fe *a, const fe *b) {
    limb t[SUM_LIMBS(MAX_LIMBS)];
    sum_products(t, &(terms){LIMBS_OF(a), LIMBS_OF(b), 0, 0, 1}, F->mod.limbs, 0);
    reduce(F, r, t, 1);
}

static void sqr(const field *F, fe *r, const fe *a) {
    mul(F, r, a, a);
}

static void dot(const field *F, fe *r, const fe *a, ptrdiff_t a_step, const fe *b, ptrdiff_t b_step,
                size_t count) {
    const size_t n = F->mod.limbs;
    limb t[SUM_LIMBS(MAX_LIMBS)], more[SUM_LIMBS(MAX_LIMBS)];
    for (ptrdiff_t done = 0; done < (ptrdiff_t)count; done += MOST_TERMS) {
        const ptrdiff_t left = (ptrdiff_t)count - done;
        const terms some = {LIMBS_OF(a + done * a_step), LIMBS_OF(b + done * b_step), a_step,
                            b_step, left < MOST_TERMS ? left : MOST_TERMS};
        sum_products(done == 0 ? t : more, &some, n, 0);
        if (done > 0)
            isomt_adx_limbs_add(t, t, more, 2 * n + 1);
    }
    reduce(F, r, t, count);
}

/* t += a b, in 2n + 1 limbs. */
static void add_product(limb *t, const limb *a, const limb *b, size_t n) {
    if (blocks[n].add_product) {
        t[2 * n] += blocks[n].add_product(t, a, b, 0);
        return;
    }
    limb more[SUM_LIMBS(MAX_LIMBS)];
    sum_products(more, &(terms){a, b, 0, 0, 1}, n, 0);
    isomt_adx_limbs_add(t, t, more, 2 * n + 1);
}

/* The formula of adx_quadratic.py: (3 count + 2) n^2 limb products, less what Karatsuba saves. */
static void fp2_dot(const field *F, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                    ptrdiff_t b_step, size_t count) {
    const field *B = ((const quadratic_field *)F)->base;
    const size_t n = F->mod.limbs;
    limb real[SUM_LIMBS(MAX_LIMBS)], imaginary[SUM_LIMBS(MAX_LIMBS)], factors[2 * MAX_LIMBS];
    if (count == 0 || count > PTRDIFF_MAX)
        __builtin_unreachable();
    for (ptrdiff_t j = 0; j < (ptrdiff_t)count; j++) {
        const limb *a0 = LIMBS_OF(a + j * a_step), *b1 = LIMBS_OF(b + j * b_step) + n;
        isomt_adx_limbs_add_sub(factors, a0, F->mod.p, n, a0 + n);
        if (j == 0)
            sum_products(real, &(terms){b1, factors, 0, 0, 1}, n, 0);
        else
            add_product(real, b1, factors, n);
    }
    memcpy(imaginary, real, (2 * n + 1) * sizeof *real);
    for (ptrdiff_t j = 0; j < (ptrdiff_t)count; j++) {
        const limb *a0 = LIMBS_OF(a + j * a_step), *b0 = LIMBS_OF(b + j * b_step);
        isomt_adx_limbs_add_sub(factors, b0, F->mod.p, n, b0 + n);
        isomt_adx_limbs_add(factors + n, b0, b0 + n, n);
        add_product(real, a0, factors, n);
        add_product(imaginary, a0 + n, factors + n, n);
    }
    reduce(B, r, real, 3 * count);
    reduce(B, r + n, imaginary, 3 * count);
}

static void fp2_mul(const field *F, fe *r, const fe *a, const fe *b) {
    fp2_dot(F, r, a, 0, b, 0, 1);
}

/* A factor may reach 2p, as in adx_quadratic.py. */
static void fp2_sqr(const field *F, fe *r, const fe *a) {
    const field *B = ((const quadratic_field *)F)->base;
    const size_t n = F->mod.limbs;
    fe *sum = FE_ON_STACK(B, 3), *twice = sum + n, *difference = twice + n;
    isomt_adx_limbs_add(LIMBS_OF(twice), LIMBS_OF(a), LIMBS_OF(a), n);
    isomt_adx_limbs_add(LIMBS_OF(sum), LIMBS_OF(a), LIMBS_OF(a + n), n);
    isomt_adx_sub_any(B, difference, a, a + n);
    mul(B, r + n, a + n, twice);
    mul(B, r, difference, sum);
}

void field_use_adx_wide(field *F) {
    if (F->degree == 2) {
        F->mul = fp2_mul, F->sqr = fp2_sqr, F->dot = fp2_dot;
        return;
    }
    if (can_fold(&F->mod)) { /* F->mul is still the portable one */
        limb one[MAX_LIMBS] = {1}, power[MAX_LIMBS] = {0};
        power[F->mod.limbs - FOLD] = 1;
        F->mul(F, (fe *)((scalar_field *)F)->fold, (const fe *)one, (const fe *)power);
    }
    F->mul = mul, F->sqr = sqr, F->dot = dot;
    F->add = isomt_adx_add_any, F->sub = isomt_adx_sub_any;
}
