#include "key_commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "numbers.h"
#include "report.h"

void warn_of_new_key(const session *s) {
    if (s->self->scheme->warning)
        fprintf(stderr, "%s: warning: %s\n", s->self->name, s->self->scheme->warning);
}

void check_keys(const session *s, isomt_status status, const char *secret, const char *other) {
    if (status == ISOMT_ERROR_OUTSIDE_KEYSPACE)
        fail(EXIT_REFUSED, "%s: %s %s; \"%s params --json\" lists its bounds", secret,
             isomt_strerror(status), isomt_keyspace_name(s->keyspace), s->self->name);
    check(status, !other || status == ISOMT_ERROR_SCALAR_RANGE ? secret : other);
}

void command_genkey(session *s) {
    key secret = key_create(s, ISOMT_KEY_SECRET, s->side);
    check(s->self->scheme->generate(s, session_context(s, false), &secret), NULL);
    key_emit(s, &secret, s->args.options[OPTION_OUTPUT]);
    warn_of_new_key(s);
    key_destroy(&secret);
}

void command_pubkey(session *s) {
    key secret = key_load(s, 0, ISOMT_KEY_SECRET, ISOMT_KEY_KEM_SECRET);
    key public = key_create(
        s, secret.kind == ISOMT_KEY_SECRET ? s->public_kind : ISOMT_KEY_KEM_PUBLIC, secret.side);
    check_keys(s, s->self->scheme->public_key(s, session_context(s, true), &public, &secret),
               secret.source, NULL);
    key_emit(s, &public, NULL);
    key_destroy(&secret);
    key_destroy(&public);
}

void command_derive(session *s) {
    const bool raw = s->args.options[OPTION_RAW] != NULL;
    key secret = key_load(s, 0, ISOMT_KEY_SECRET, ISOMT_KEY_SECRET);
    key peer = key_load(s, 1, ISOMT_KEY_PUBLIC, ISOMT_KEY_PUBLIC);
    const size_t size = raw ? isomt_params_element_size(s->params) : ISOMT_SHARED_KEY_SIZE;
    uint8_t *shared = allocate(size, 1);
    check_keys(
        s, s->self->scheme->derive(s, session_context(s, true), shared, size, raw, &secret, &peer),
        secret.source, peer.source);
    print_secret(shared, size);
    free(shared);
    key_destroy(&secret);
    key_destroy(&peer);
}

void command_validate(session *s) {
    key public = key_load(s, 0, ISOMT_KEY_PUBLIC, ISOMT_KEY_KEM_PUBLIC);
    /* Only B-SIDH's validation uses the team. */
    check(s->self->scheme->validate(session_context(s, has_sides(s)), &public), public.source);
    report_text(s, "valid\n");
    report_finish(s, json_pack("{sb}", "valid", true));
    key_destroy(&public);
}

static key_pair empty_pair(const session *s, isomt_side side) {
    return (key_pair){key_create(s, ISOMT_KEY_SECRET, side), key_create(s, s->public_kind, side)};
}

static bool is_start_curve(const session *s, const key *public) {
    uint8_t A[NUMBER_SIZE];
    const size_t size = isomt_params_integer_size(s->params);
    return !has_sides(s) &&
           isomt_params_number(A, size, s->params, ISOMT_NUMBER_START_A) == ISOMT_OK &&
           memcmp(A, public->bytes, size) == 0;
}

/* On a toy prime a key may well lead back to the start curve, which a peer would refuse. */
static void fill_pair(trial *t, key_pair *pair) {
    enum { MAX_DRAWS = 64 };
    const scheme *with = t->s->self->scheme;
    for (int draw = 0; draw == 0 || (draw < MAX_DRAWS && is_start_curve(t->s, &pair->public));
         draw++) {
        check(with->generate(t->s, t->context, &pair->secret), NULL);
        check(with->public_key(t->s, t->context, &pair->public, &pair->secret), NULL);
    }
}

key_pair key_pair_create(trial *t, isomt_side side) {
    key_pair pair = empty_pair(t->s, side);
    trial_start(t);
    fill_pair(t, &pair);
    trial_stop(t);
    return pair;
}

void key_pair_destroy(key_pair *pair) {
    key_destroy(&pair->secret);
    key_destroy(&pair->public);
}

void run_exchange(trial *t) {
    key_pair pairs[] = {empty_pair(t->s, ISOMT_SIDE_A), empty_pair(t->s, ISOMT_SIDE_B)};
    uint8_t shared[2][ISOMT_SHARED_KEY_SIZE];
    trial_start(t);
    for (int i = 0; i < 2; i++) {
        fill_pair(t, &pairs[i]);
    }
    for (int i = 0; i < 2; i++) {
        check(t->s->self->scheme->derive(t->s, t->context, shared[i], sizeof shared[i], false,
                                         &pairs[i].secret, &pairs[1 - i].public),
              "a fresh public key");
    }
    trial_stop(t);
    if (memcmp(shared[0], shared[1], sizeof shared[0]) != 0)
        fail(EXIT_REFUSED, "the two sides of an exchange derived different keys");
    memcpy(t->shared_key, shared[0], sizeof t->shared_key);
    key_pair_destroy(&pairs[0]);
    key_pair_destroy(&pairs[1]);
}

void run_validate(trial *t) {
    key_pair pair = key_pair_create(t, t->s->side);
    trial_start(t);
    check(t->s->self->scheme->validate(t->context, &pair.public), "a fresh public key");
    trial_stop(t);
    key_pair_destroy(&pair);
}
