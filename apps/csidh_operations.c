/* The CSIDH operations that experiments measure, each on fresh keys. */
#include <stdlib.h>
#include <string.h>

#include "csidh_commands.h"
#include "fail.h"
#include "field_bench.h"
#include "key_files.h"

static void draw_secret(const trial *t, key *secret) {
    check(isomt_csidh_generate(t->context, secret->bytes, secret->size, t->s->keyspace), NULL);
}

/* Moves the trial's curve by a fresh key. */
static void move_curve(trial *t) {
    key secret = key_create(t->s, ISOMT_KEY_SECRET);
    int32_t *exponents = allocate(secret.size, sizeof *exponents);
    draw_secret(t, &secret);
    for (size_t i = 0; i < secret.size; i++)
        exponents[i] = (secret.bytes[i] ^ 0x80) - 0x80;
    if (!t->curve)
        check(isomt_curve_create(&t->curve, t->s->params), NULL);
    trial_start(t);
    check(
        isomt_csidh_action(t->context, t->curve, t->s->keyspace, exponents, secret.size, t->curve),
        NULL);
    trial_stop(t);
    free(exponents);
    key_destroy(&secret);
}

static void run_action(trial *t) {
    if (!t->curve)
        move_curve(t);
    move_curve(t);
}

static void run_validate(trial *t) {
    key public = key_create(t->s, ISOMT_KEY_PUBLIC);
    move_curve(t);
    check(isomt_curve_encode(public.bytes, public.size, t->curve), NULL);
    trial_start(t);
    check(isomt_csidh_validate(t->context, NULL, public.bytes, public.size), "a fresh public key");
    trial_stop(t);
    key_destroy(&public);
}

static void run_exchange(trial *t) {
    const isomt_keyspace *keyspace = t->s->keyspace;
    key secret[2], public[2];
    uint8_t shared[2][ISOMT_SHARED_KEY_SIZE];
    for (int side = 0; side < 2; side++) {
        secret[side] = key_create(t->s, ISOMT_KEY_SECRET);
        public[side] = key_create(t->s, ISOMT_KEY_PUBLIC);
    }
    trial_start(t);
    for (int side = 0; side < 2; side++) {
        draw_secret(t, &secret[side]);
        check(isomt_csidh_public_key(t->context, public[side].bytes, public[side].size, keyspace,
                                     secret[side].bytes, secret[side].size),
              NULL);
        trial_note_workers(t);
    }
    for (int side = 0; side < 2; side++) {
        const key *peer = &public[1 - side];
        check(isomt_csidh_derive(t->context, shared[side], sizeof shared[side], keyspace,
                                 secret[side].bytes, secret[side].size, peer->bytes, peer->size),
              "a fresh public key");
        trial_note_workers(t);
    }
    trial_stop(t);
    if (memcmp(shared[0], shared[1], sizeof shared[0]) != 0)
        fail(EXIT_REFUSED, "the two sides of an exchange derived different keys");
    memcpy(t->shared_key, shared[0], sizeof t->shared_key);
    for (int side = 0; side < 2; side++) {
        key_destroy(&secret[side]);
        key_destroy(&public[side]);
    }
}

const operation csidh_operations[] = {
    {"action", true, run_action, NULL},
    {"validate", true, run_validate, NULL},
    {"exchange", false, run_exchange, NULL},
    {"field", false, run_field, report_field},
    {0},
};
