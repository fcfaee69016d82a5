/* Key exchanges on random keys, in which back ends, formulas, strategies and teams must agree.
 *
 *     soak COUNT SEED [planted]
 *
 * Each of an exchange's four walks takes its own configuration at random, so that the two sides
 * meet only if all four are right. Exchange i depends on SEED + i alone: `soak 1 N` repeats number
 * N. The last word plants a rare wrong product. */
#include <stdio.h>
#include <stdlib.h>

#include "csidh_keys.h"
#include "scene.h"
#include "sets.h"

static const unsigned teams[] = {1, 1, 2, 3, 8};
static const isomt_strategy strategies[] = {ISOMT_STRATEGY_AUTO, ISOMT_STRATEGY_OPTIMAL,
                                            ISOMT_STRATEGY_SIMBA_OPTIMAL};

enum { BACKENDS = 8 /* at most */, FORMULAS = 3, MOST_BYTES_OF_KEY = 1024 };
enum { CONTEXTS = COUNT_OF(strategies) * COUNT_OF(teams) * FORMULAS * BACKENDS };

/* The weights add up to 10000, and give no set most of the time. */
static struct entry {
    const char *set;
    unsigned weight;
    unsigned long done;
    isomt_context *contexts[CONTEXTS];
} mix[] = {
    {"toy", .weight = 3977},           {"toy-bsidh", .weight = 3000},
    {"mid", .weight = 2600},           {"bsidh-p253", .weight = 50},
    {"bsidh-p255", .weight = 25},      {"bsidh-p247", .weight = 25},
    {"bsidh-p237", .weight = 25},      {"bsidh-p257", .weight = 25},
    {"sidh-p434", .weight = 80},       {"sidh-p503", .weight = 30},
    {"sidh-p610", .weight = 15},       {"sidh-p751", .weight = 10},
    {"csidh-512", .weight = 80},       {"csidh-510-surface", .weight = 22},
    {"csidh-1024", .weight = 8},       {"csidh-1792", .weight = 2},
    {"csidh-2048", .weight = 2},       {"csidh-4096", .weight = 1},
    {"secsidh-4095", .weight = 1},     {"dcsidh-2047-l194", .weight = 1},
    {"dcsidh-2047-l205", .weight = 1}, {"sike-p434", .weight = 8},
    {"sike-p503", .weight = 6},        {"sike-p610", .weight = 3},
    {"sike-p751", .weight = 3},
};

/* What the run has covered: contexts taken, SIMD batches, and keys. */
static unsigned long by_backend[BACKENDS], by_team[9], simd_batches, by_style[STYLE_COUNT];

static uint64_t state;
static bool planted;
static field_binary *sound_mul;

static void rarely_wrong_mul(const field *F, fe *r, const fe *a, const fe *b) {
    sound_mul(F, r, a, b);
    r->first ^= r->first % 100003 == 0;
}

static size_t below(size_t limit) {
    return next_random(&state) % limit;
}

static isomt_context *any_context(struct entry *e) {
    size_t which;
    do
        which = below(BACKENDS);
    while (!isomt_backend_at(which) || !isomt_backend_available(isomt_backend_at(which)));
    const size_t formula = below(FORMULAS), size = below(COUNT_OF(teams));
    const size_t strategy = below(4) > 0 ? 0 : below(COUNT_OF(strategies));
    isomt_context **slot =
        &e->contexts[which + BACKENDS * (formula + FORMULAS * (size + COUNT_OF(teams) * strategy))];
    by_backend[which]++, by_team[teams[size]]++;
    if (*slot)
        return *slot;
    check(isomt_context_create(slot, set_named(e->set)));
    isomt_context *c = *slot;
    check(isomt_context_set_backend(c, isomt_backend_at(which)));
    check(isomt_context_set_formula(c, (isomt_formula)formula));
    check(isomt_context_set_strategy(c, strategies[strategy]));
    check(isomt_context_set_threads(c, teams[size]));
    check(isomt_context_set_random(c, fill_from_state, &state));
    if (c->params->on_surface)
        check(isomt_context_set_codomain(c, (isomt_codomain)((formula + size) % 4)));
    if (planted && which == 0 && !c->params->sides && c->params->limbs == 1) {
        check(context_prepare(c));
        sound_mul = c->e->F->mul;
        ((field *)c->e->F)->mul = rarely_wrong_mul;
    }
    return c;
}

/* A public key, made among others in one call. On one thread with lanes they are a SIMD batch. */
static void walk_in_company(isomt_context *c, uint8_t *to, const isomt_keyspace *keyspace,
                            const uint8_t *secret) {
    enum { COMPANY = 8 };
    const size_t n = keyspace->params->degrees, place = below(COMPANY);
    static int32_t exponents[COMPANY * MAX_DEGREES];
    isomt_curve *curves[COMPANY];
    simd_batches++;
    for (size_t i = 0; i < COMPANY; i++) {
        uint8_t other[MAX_DEGREES];
        check(isomt_csidh_generate(c, other, n, keyspace));
        exponents_of_secret(exponents + i * n, i == place ? secret : other, n);
        check(isomt_curve_create(&curves[i], keyspace->params));
    }
    check(isomt_csidh_action_many(c, curves, keyspace, exponents, n,
                                  (const isomt_curve *const *)curves, COMPANY));
    check(isomt_curve_encode(to, isomt_params_element_size(keyspace->params), curves[place]));
    for (size_t i = 0; i < COMPANY; i++)
        isomt_curve_destroy(curves[i]);
}

/* On a toy set a public key may be the start curve, which an action takes and derive would not. */
static void walk_csidh(struct entry *e, uint8_t *to, const isomt_keyspace *keyspace,
                       const uint8_t *secret, const uint8_t *from) {
    const size_t n = keyspace->params->degrees, size = isomt_params_element_size(keyspace->params);
    isomt_context *c = any_context(e);
    const isomt_status status =
        from ? isomt_csidh_derive_raw(c, to, size, keyspace, secret, n, from, size)
             : ISOMT_ERROR_START_CURVE;
    if (status != ISOMT_ERROR_START_CURVE)
        check(status);
    else if (isomt_context_lanes(c) > 1 && below(4) == 0)
        walk_in_company(c, to, keyspace, secret);
    else
        check(isomt_csidh_public_key(c, to, size, keyspace, secret, n));
}

/* All sets' contexts together would take gigabytes, so only the frequent sets keep theirs. */
static void drop_contexts(struct entry *e) {
    for (size_t i = 0; e->weight < 1000 && i < CONTEXTS; i++) {
        isomt_context_destroy(e->contexts[i]);
        e->contexts[i] = NULL;
    }
}

static void exchange(struct entry *e) {
    const isomt_params *params = set_named(e->set);
    const size_t n = isomt_key_size(params, ISOMT_KEY_SECRET);
    const size_t size = isomt_key_size(params, ISOMT_KEY_PUBLIC);
    const size_t shared_size = isomt_params_element_size(params);
    const isomt_side sides[] = {ISOMT_SIDE_A, ISOMT_SIDE_B};
    const isomt_keyspace *spaces[2] = {NULL};
    uint8_t secret[2][MOST_BYTES_OF_KEY], key[2][MOST_BYTES_OF_KEY], shared[2][MOST_BYTES_OF_KEY];
    for (int i = 0; i < 2; i++) {
        if (params->sides) {
            check(isomt_bsidh_generate(any_context(e), secret[i], n, sides[i]));
            check(isomt_bsidh_public_key(any_context(e), key[i], size, sides[i], secret[i], n));
        } else {
            spaces[i] = isomt_keyspace_at(params, below(params->keyspace_count));
            by_style[spaces[i]->style]++;
            check(isomt_csidh_generate(any_context(e), secret[i], n, spaces[i]));
            walk_csidh(e, key[i], spaces[i], secret[i], NULL);
        }
    }
    for (int i = 0; i < 2; i++) {
        if (params->sides)
            check(isomt_bsidh_derive_raw(any_context(e), shared[i], shared_size, sides[i],
                                         secret[i], n, key[1 - i], size));
        else
            walk_csidh(e, shared[i], spaces[i], secret[i], key[1 - i]);
    }
    require(memcmp(shared[0], shared[1], shared_size) == 0, "the two sides disagree");
    e->done++;
    drop_contexts(e);
}

static void print_coverage(void) {
    for (const struct entry *e = mix; e < mix + COUNT_OF(mix); e++)
        if (e->done > 0)
            printf("%s: %lu exchanges\n", e->set, e->done);
    for (size_t i = 0; i < COUNT_OF(by_backend); i++)
        if (by_backend[i] > 0)
            printf("%s: %lu calls\n", isomt_backend_name(isomt_backend_at(i)), by_backend[i]);
    for (size_t i = 0; i < COUNT_OF(by_team); i++)
        if (by_team[i] > 0)
            printf("teams of %zu: %lu calls\n", i, by_team[i]);
    for (size_t i = 0; i < COUNT_OF(by_style); i++)
        printf("%s: %lu keys\n", styles[i].name, by_style[i]);
    printf("eight actions in one call, with lanes: %lu\n", simd_batches);
}

int main(int argc, char **argv) {
    require(argc >= 3, "usage: soak COUNT SEED [planted]");
    const unsigned long long count = strtoull(argv[1], NULL, 0), first = strtoull(argv[2], NULL, 0);
    planted = argc > 3;
    for (unsigned long long number = first; number - first < count; number++) {
        /* A stride prime to the total meets each set in its exact share. */
        struct entry *e = mix;
        for (unsigned long long place = number % 10000 * 6181 % 10000; place >= e->weight; e++)
            place -= e->weight;
        state = number;
        state = next_random(&state);
        trying("exchange %llu, on %s", number, e->set);
        if (!planted || e == mix)
            exchange(e);
    }
    print_coverage();
    return EXIT_SUCCESS;
}
