/* traces BACKEND: under QEMU with qemu_plugin.c, different secrets must run the same instructions
 * on the same addresses. This is the constant-time check of CPUs that no taint checker runs on
 * here. It tries extreme and random secrets, where those follow all of them. */
#include <stdio.h>
#include <stdlib.h>

#include "csidh_curves.h"
#include "moduli.h"
#include "operations.h"
#include "qemu_stepper.h"

enum { SECRETS = 5, MOST_KEYS = 200 };

static const backend *tried;
static uint64_t random_state, instructions;
static volatile uint8_t sink[256];

/* Whether the footprints of so many secrets differ. The first runs bind the C library's functions,
 * make the plans and fill the allocator's caches, so one secret is repeated until it settles. */
static bool leaks(void (*choose)(unsigned secret), void (*run)(void), unsigned secrets) {
    footprint first = {0}, next = {0};
    for (unsigned runs = 0; runs < 2 || next.digest != first.digest; runs++) {
        require(runs < 6, "one secret's trace does not settle");
        first = next;
        choose(0);
        next = step_through(run);
    }
    require(first.steps > 100, "instructions were missed");
    for (unsigned i = 1; i < secrets && next.digest == first.digest; i++) {
        choose(i);
        next = step_through(run);
        instructions += next.steps;
    }
    return next.digest != first.digest;
}

/* ---- The field's routines ---- */

static const field *F;
static fe operands[4 * MAX_LIMBS], result[4 * MAX_LIMBS];

static void choose_elements(unsigned kind) {
    draw_element(F, operands, kind, &random_state);
    draw_element(F, operands + F->words, kind == 1 ? 0 : kind, &random_state);
}

static void run_field(void) {
    const ptrdiff_t w = (ptrdiff_t)F->words;
    const fe *a = operands, *b = a + w;
    F->mul(F, result, a, b), F->sqr(F, result, a);
    F->add(F, result, a, b), F->sub(F, result, a, b), F->hadamard(F, result, a, b);
    F->dot(F, result, a, w, b, -w, 2), F->dot(F, result, a, 0, b, 0, 5);
    if (F->mod.limbs <= 8)
        F->inv(F, result, a), F->is_square(F, a);
}

static void planted_branch(void) {
    F->mul(F, result, operands, operands + F->words);
    if (result->first == 0)
        sink[0] = 0;
}

static void planted_look_up(void) {
    F->mul(F, result, operands, operands + F->words);
    (void)sink[result->first & 255];
}

static void try_shape(modulus_shape shape, unsigned degree) {
    F = open_shape(tried, shape, degree, &random_state);
    require(!leaks(choose_elements, run_field, SECRETS), "a routine's trace depends on a secret");
}

/* Each width in registers, each width of strip, Karatsuba's method, and reductions past zeros. */
static void try_routines(void) {
    for (size_t n = 4; n <= 20; n++)
        try_shape((modulus_shape){n, 63, 0}, 1);
    for (size_t n = 4; n <= 12; n++)
        try_shape((modulus_shape){n, 50, n / 2}, 2);
    try_shape((modulus_shape){33, 63, 0}, 1);
    try_shape((modulus_shape){64, 63, 27}, 1);
    if (thorough())
        try_shape((modulus_shape){MAX_LIMBS, 0, 0}, 1);
    F = open_shape(tried, (modulus_shape){8, 63, 0}, 1, &random_state);
    require(leaks(choose_elements, planted_branch, SECRETS), "a planted branch was missed");
    require(leaks(choose_elements, planted_look_up, SECRETS), "a planted look-up was missed");
}

/* ---- Whole calls, on different keys and the same random bytes ---- */

static scene *s;
static const operation *op;
static uint64_t seeds[SECRETS], kernel_bits;

static void choose_seed(uint64_t seed) {
    operation_prepare(op, s, seed);
    s->random = 0;
    kernel_bits = 0;
}

static void choose_key(unsigned index) {
    choose_seed(seeds[index]);
}

static void run_call(void) {
    check(op->call(s));
}

static void note_bits(void *unused, const walk_plan *plan, const instance_mask *found) {
    (void)unused;
    for (size_t i = 0; i < plan->step_count; i++)
        kernel_bits = 3 * kernel_bits + 1 + holds_var(found[i]);
}

static isomt_status act_and_note_bits(scene *unused) {
    limb A[MAX_LIMBS];
    const csidh_request request = {s->keyspace, .exponents = s->secret.exponents, .A = s->curve->A,
                                   .random = s->context->random, .observe = note_bits};
    (void)unused;
    check(context_prepare_team(s->context));
    return status_of_engine(csidh_act(s->context->group, A, &request));
}

/* Kernel bits are public and steer the action, so only keys that meet the same ones can agree. */
static void find_keys_with_equal_bits(unsigned count) {
    static uint64_t bits_of[MOST_KEYS];
    unsigned found = 0;
    for (uint64_t seed = 0; found < count; seed++) {
        require(seed < MOST_KEYS, "too few keys met the same kernel bits");
        choose_seed(seed);
        run_call();
        bits_of[seed] = kernel_bits;
        found = 0;
        for (uint64_t other = 0; other <= seed; other++)
            if (bits_of[other] == kernel_bits)
                seeds[found++] = other;
    }
}

static field_binary *sound_mul;

static void mul_that_looks_up(const field *in, fe *r, const fe *a, const fe *b) {
    sound_mul(in, r, a, b);
    (void)sink[r->first & 1];
}

static void plant_look_up(void) {
    check(context_prepare_team(s->context));
    field *used = (field *)s->context->e->F;
    sound_mul = used->mul, used->mul = mul_that_looks_up;
}

#define CODING " write_line read_line export import write_foreign read_foreign "

/* A team's plans run on one thread. */
static const struct trace_case {
    setup how;
    const char *operations; /* NULL for the action of a style with kernel bits */
    bool slow, planted;
} cases[] = {
    {.how = {"toy", "few-oayt", .threads = 1}, .planted = true},
    {.how = {"toy", "few-oayt", .threads = 1}},
    {.how = {"toy", "few-mcr", 1, .formula = ISOMT_FORMULA_SVELU}},
    {.how = {"toy", "few-dummy-free", 3, .strategy = ISOMT_STRATEGY_PARALLEL}},
    {.how = {"mid", "few-ctidh", .threads = 1}},
    {{"mid", "few-dctidh", .threads = 1}, .operations = " action "},
    {{"toy-bsidh", .threads = 1}, .operations = " public_key derive "},
    {{"csidh-512", "ctidh", .threads = 1}, .operations = CODING "write_pem read_pem twist "},
    {{"csidh-512", "few-ctidh", .threads = 1}, .slow = true},
    {{"csidh-512", "few-oayt", 8, .strategy = ISOMT_STRATEGY_PARALLEL}, .slow = true},
    {{"csidh-1024", "few-mcr", .threads = 1}, .slow = true},
    {{"dcsidh-2047-l194", "few-dctidh", .threads = 1}, " action ", .slow = true},
    {{"bsidh-p253", .threads = 1}, " public_key derive_raw ", .slow = true},
    {{"sidh-p610", .threads = 1}, " public_key_b ", .slow = true},
};

static void try_case(const struct trace_case *c) {
    static const operation action = {"action", SECRET, act_and_note_bits, NULL};
    const unsigned keys = c->slow ? 3 : SECRETS;
    setup alone = c->how;
    alone.threads = 1;
    s = scene_open(&alone, tried);
    check(isomt_context_set_threads(s->context, c->how.threads));
    check(isomt_context_set_dry_run(s->context, c->how.threads > 1));
    if (c->planted)
        plant_look_up();
    if (c->operations) {
        for (unsigned i = 0; i < keys; i++)
            seeds[i] = i;
        FOR_EACH_OPERATION(next, s, SECRET, c->operations) {
            op = next;
            require(!leaks(choose_key, run_call, keys), "a call's trace depends on its key");
        }
    } else {
        op = &action;
        find_keys_with_equal_bits(keys);
        require(leaks(choose_key, run_call, keys) == c->planted,
                c->planted ? "a planted look-up was missed" : "a trace depends on the key");
    }
    scene_close(s);
}

int main(int argc, char **argv) {
    tried = argc == 2 ? backend_named(argv[1]) : NULL;
    require(backend_runs_here(tried), "name a back end that this CPU runs");
    try_routines();
    for (const struct trace_case *c = cases; c < cases + COUNT_OF(cases); c++)
        if (thorough() || !c->slow)
            try_case(c);
    printf("%s's traces agree, over %.0f million instructions\n", tried->name,
           (double)instructions / 1e6);
    return EXIT_SUCCESS;
}
