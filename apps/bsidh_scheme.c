#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "field_bench.h"
#include "key_commands.h"

static isomt_status generate(const session *s, isomt_context *context, key *secret) {
    (void)s;
    return isomt_bsidh_generate(context, secret->bytes, secret->size, secret->side);
}

static isomt_status public_key(const session *s, isomt_context *context, key *public,
                               const key *secret) {
    (void)s;
    if (secret->kind == ISOMT_KEY_KEM_SECRET)
        return isomt_bsike_public_key(context, public->bytes, public->size, secret->bytes,
                                      secret->size);
    return isomt_bsidh_public_key(context, public->bytes, public->size, secret->side, secret->bytes,
                                  secret->size);
}

static isomt_status validate(isomt_context *context, const key *public) {
    return isomt_bsidh_validate(context, NULL, public->side, public->bytes, public->size);
}

static isomt_status derive(const session *s, isomt_context *context, uint8_t *shared, size_t size,
                           bool raw, const key *secret, const key *peer) {
    (void)s;
    if (peer->side == secret->side)
        fail(EXIT_REFUSED,
             "%s: wrong side: both keys are side %s's, and the peer's must be the other's",
             peer->source, side_name(peer->side));
    return (raw ? isomt_bsidh_derive_raw : isomt_bsidh_derive)(
        context, shared, size, secret->side, secret->bytes, secret->size, peer->bytes, peer->size);
}

static isomt_status lane_use(const session *s, isomt_context *context, isomt_lane_use *use,
                             isomt_phase phase) {
    return isomt_bsidh_lane_use(context, use, s->side, phase);
}

/* B-SIKE, whose static key is side b's. */

static key_pair kem_pair(const session *s) {
    return (key_pair){key_create(s, ISOMT_KEY_KEM_SECRET, ISOMT_SIDE_B),
                      key_create(s, ISOMT_KEY_KEM_PUBLIC, ISOMT_SIDE_B)};
}

static void kem_generate(isomt_context *context, key_pair *pair) {
    check(isomt_bsike_generate(context, pair->secret.bytes, pair->secret.size, pair->public.bytes,
                               pair->public.size),
          NULL);
}

static void encapsulate(isomt_context *context, uint8_t *shared, key *ciphertext,
                        const key *public) {
    check(isomt_bsike_encapsulate(context, shared, ISOMT_BSIKE_KEY_SIZE, ciphertext->bytes,
                                  ciphertext->size, public->bytes, public->size),
          public->source);
}

static void decapsulate(isomt_context *context, uint8_t *shared, const key *secret,
                        const key *ciphertext) {
    check(isomt_bsike_decapsulate(context, shared, ISOMT_BSIKE_KEY_SIZE, secret->bytes,
                                  secret->size, ciphertext->bytes, ciphertext->size),
          secret->source);
}

void command_kem_keygen(session *s) {
    key_pair pair = kem_pair(s);
    kem_generate(session_context(s, true), &pair);
    key_emit(s, &pair.secret, s->args.options[OPTION_OUTPUT]);
    key_emit(s, &pair.public, NULL);
    warn_of_new_key(s);
    key_pair_destroy(&pair);
}

void command_encaps(session *s) {
    uint8_t shared[ISOMT_BSIKE_KEY_SIZE];
    key public = key_load(s, 0, ISOMT_KEY_KEM_PUBLIC, ISOMT_KEY_KEM_PUBLIC);
    key ciphertext = key_create(s, ISOMT_KEY_KEM_CIPHERTEXT, ISOMT_SIDE_A);
    encapsulate(session_context(s, true), shared, &ciphertext, &public);
    key_emit(s, &ciphertext, s->args.options[OPTION_OUTPUT]);
    print_secret(shared, sizeof shared);
    key_destroy(&public);
    key_destroy(&ciphertext);
}

void command_decaps(session *s) {
    uint8_t shared[ISOMT_BSIKE_KEY_SIZE];
    key secret = key_load(s, 0, ISOMT_KEY_KEM_SECRET, ISOMT_KEY_KEM_SECRET);
    key ciphertext = key_load(s, 1, ISOMT_KEY_KEM_CIPHERTEXT, ISOMT_KEY_KEM_CIPHERTEXT);
    decapsulate(session_context(s, true), shared, &secret, &ciphertext);
    print_secret(shared, sizeof shared);
    key_destroy(&secret);
    key_destroy(&ciphertext);
}

/* The operations. */

static void time_keygen(trial *t, isomt_side side) {
    key_pair pair = key_pair_create(t, side);
    key_pair_destroy(&pair);
}

static void time_derive(trial *t, isomt_side side, isomt_side other) {
    const size_t size = isomt_params_element_size(t->s->params);
    key_pair peer = key_pair_create(t, other);
    key secret = key_create(t->s, ISOMT_KEY_SECRET, side);
    uint8_t *shared = allocate(size, 1);
    isomt_basis *basis;
    check(generate(t->s, t->context, &secret), NULL);
    check(isomt_basis_create(&basis), NULL);
    check(isomt_bsidh_validate(t->context, basis, other, peer.public.bytes, peer.public.size),
          "a fresh public key");
    trial_start(t);
    check(isomt_bsidh_derive_validated(t->context, shared, size, side, secret.bytes, secret.size,
                                       basis),
          NULL);
    trial_stop(t);
    isomt_basis_destroy(basis);
    free(shared);
    key_destroy(&secret);
    key_pair_destroy(&peer);
}

/* Runs B-SIKE up to the given call, 0 to 2, which is the last one timed. */
static void time_kem(trial *t, int last) {
    uint8_t shared[2][ISOMT_BSIKE_KEY_SIZE];
    key_pair pair = kem_pair(t->s);
    key ciphertext = key_create(t->s, ISOMT_KEY_KEM_CIPHERTEXT, ISOMT_SIDE_A);
    for (int call = 0; call <= last; call++) {
        trial_start(t);
        if (call == 0)
            kem_generate(t->context, &pair);
        else if (call == 1)
            encapsulate(t->context, shared[0], &ciphertext, &pair.public);
        else
            decapsulate(t->context, shared[1], &pair.secret, &ciphertext);
        trial_stop(t);
    }
    if (last == 2 && memcmp(shared[0], shared[1], sizeof shared[0]) != 0)
        fail(EXIT_REFUSED, "decapsulation gave another key than encapsulation");
    key_destroy(&ciphertext);
    key_pair_destroy(&pair);
}

static void run_keygen_a(trial *t) {
    time_keygen(t, ISOMT_SIDE_A);
}

static void run_keygen_b(trial *t) {
    time_keygen(t, ISOMT_SIDE_B);
}

static void run_derive_a(trial *t) {
    time_derive(t, ISOMT_SIDE_A, ISOMT_SIDE_B);
}

static void run_derive_b(trial *t) {
    time_derive(t, ISOMT_SIDE_B, ISOMT_SIDE_A);
}

static void run_kem_keygen(trial *t) {
    time_kem(t, 0);
}

static void run_encaps(trial *t) {
    time_kem(t, 1);
}

static void run_decaps(trial *t) {
    time_kem(t, 2);
}

static const operation operations[] = {
    {"keygen_a", true, run_keygen_a, NULL},
    {"keygen_b", true, run_keygen_b, NULL},
    {"derive_a", true, run_derive_a, NULL},
    {"derive_b", true, run_derive_b, NULL},
    {"validate", true, run_validate, NULL},
    {"kem_keygen", false, run_kem_keygen, NULL},
    {"encaps", false, run_encaps, NULL},
    {"decaps", false, run_decaps, NULL},
    {"exchange", false, run_exchange, NULL},
    {"field", false, run_field, report_field},
    {0},
};

const scheme bsidh_scheme = {
    ISOMT_FAMILY_BSIDH,
    "B-SIDH and B-SIKE are broken: anyone can recover a secret key, so use them for research only",
    generate,
    public_key,
    validate,
    derive,
    lane_use,
    operations,
};
