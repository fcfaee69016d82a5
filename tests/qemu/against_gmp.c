/* against_gmp BACKEND: a back end on 64-bit limbs agrees with GMP on carry-heavy values, at every
 * width. The integers are taken as they are for Montgomery's form, so the carries are theirs. */
#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "checks.h"
#include "moduli.h"

enum { TERMS = 5, MANY_TERMS = 300, GUARD = 0x600d };

static const field *F;
static mpz_t p, over_r, expected;
static uint64_t random_state;
static size_t comparisons;

#define INTEGER(element) mpz_roinit_n((mpz_t){{0}}, LIMBS_OF(element), (mp_size_t)F->words)

static void expect(const fe *r, const char *routine) {
    mpz_mod(expected, expected, p);
    require(mpz_cmp(expected, INTEGER(r)) == 0, routine);
    comparisons++;
}

static void expect_dot(const fe *r, const fe *a, ptrdiff_t a_step, const fe *b, ptrdiff_t b_step,
                       ptrdiff_t terms, const char *routine) {
    mpz_set_ui(expected, 0);
    for (ptrdiff_t i = 0; i < terms; i++)
        mpz_addmul(expected, INTEGER(a + i * a_step), INTEGER(b + i * b_step));
    mpz_mul(expected, expected, over_r);
    expect(r, routine);
}

static void expect_sum_and_difference(const fe *r, const fe *a, const fe *b, const char *routine) {
    mpz_add(expected, INTEGER(a), INTEGER(b));
    expect(r, routine);
    mpz_sub(expected, INTEGER(a), INTEGER(b));
    expect(r + F->words, routine);
}

/* r as a copy of a, so that an output overwrites an input. */
static fe *holding(fe *r, const fe *a) {
    fe_copy(F, r, a, 1);
    return r;
}

static void try_values(unsigned kind_a, unsigned kind_b, ptrdiff_t most_terms) {
    static fe a[TERMS * MAX_LIMBS], b[TERMS * MAX_LIMBS], room[2 * MAX_LIMBS + 1];
    const ptrdiff_t w = (ptrdiff_t)F->words;
    fe *r = room + w; /* what is written past it meets the guard */
    for (ptrdiff_t i = 0; i < TERMS; i++) {
        draw_element(F, a + i * w, kind_a, &random_state);
        draw_element(F, b + i * w, kind_b, &random_state);
    }
    r[w].first = GUARD;

    F->mul(F, r, a, holding(r, b));
    expect_dot(r, a, 0, b, 0, 1, "mul");
    F->mul(F, r, holding(r, a), r);
    expect_dot(r, a, 0, a, 0, 1, "mul by itself");
    F->sqr(F, r, holding(r, b));
    expect_dot(r, b, 0, b, 0, 1, "sqr");
    F->add(F, room, holding(room, a), b);
    F->sub(F, r, a, holding(r, b));
    expect_sum_and_difference(room, a, b, "add or sub");
    F->hadamard(F, room, b, a);
    expect_sum_and_difference(room, b, a, "hadamard");

    const ptrdiff_t terms = 1 + (ptrdiff_t)(next_random(&random_state) % TERMS);
    F->dot(F, r, a, w, b + (terms - 1) * w, -w, (size_t)terms);
    expect_dot(r, a, w, b + (terms - 1) * w, -w, terms, "dot");
    F->dot(F, r, a, w, a, w, 2);
    expect_dot(r, a, w, a, w, 2, "dot with itself");
    F->dot(F, r, holding(r, a), 0, b, 0, (size_t)most_terms);
    expect_dot(r, a, 0, b, 0, most_terms, "long dot");
    require(r[w].first == GUARD, "a routine writes past its result");
}

static void try_shape(const backend *which, modulus_shape shape, unsigned draws) {
    F = open_shape(which, shape, 1, &random_state);
    mpz_set(p, INTEGER((const fe *)F->mod.p));
    mpz_ui_pow_ui(over_r, 2, LIMB_BITS * F->words);
    mpz_invert(over_r, over_r, p);
    /* The largest sums: on both sides of where a quotient is estimated, and far beyond. */
    const ptrdiff_t without_quotient = (ptrdiff_t)MIN(F->mod.reciprocal >> 32, 16U);
    try_values(0, 0, without_quotient);
    try_values(0, 0, without_quotient + 1);
    try_values(0, 1, 3);
    try_values(2, 0, 3);
    if (shape.limbs <= 12 || thorough())
        try_values(0, 0, MANY_TERMS);
    for (unsigned i = 0; i < draws; i++)
        try_values(EXTREME_KINDS, i % 8 == 7 ? 0 : EXTREME_KINDS, 3);
}

/* Beyond 60 limbs, the short form takes the built-in sets' widths and the greatest. */
static bool is_wanted(size_t limbs) {
    return thorough() || limbs <= 60 || limbs % 32 == 0 || limbs >= MAX_LIMBS - 1;
}

int main(int argc, char **argv) {
    const backend *which = argc == 2 ? backend_named(argv[1]) : NULL;
    require(backend_runs_here(which), "name a back end that this CPU runs");
    mpz_inits(p, over_r, expected, NULL);
    for (size_t n = 1; n <= MAX_LIMBS; n++) {
        if (!is_wanted(n))
            continue;
        const unsigned draws = (thorough() ? 10 : 1) * (2 + 4000 / (unsigned)(n * n + 16));
        const unsigned full = n < MAX_LIMBS ? LIMB_BITS - 1 : 0;
        try_shape(which, (modulus_shape){n, full, 0}, draws);
        try_shape(which, (modulus_shape){n, full ? 61 : 0, n / 2}, draws);
        try_shape(which, (modulus_shape){n, n > 1 ? 0 : 9, n / 4}, draws);
        for (size_t zeros = 1; zeros < n && n <= 20; zeros++)
            try_shape(which, (modulus_shape){n, full, zeros}, 4);
    }
    printf("%s agrees with GMP in %zu results\n", which->name, comparisons);
    return EXIT_SUCCESS;
}
