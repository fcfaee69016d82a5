#include <stdlib.h>

#include "elements.h"
#include "fail.h"
#include "field_bench.h"
#include "key_commands.h"
#include "numbers.h"

static isomt_status generate(const session *s, isomt_context *context, key *secret) {
    return isomt_csidh_generate(context, secret->bytes, secret->size, s->keyspace);
}

static isomt_status public_key(const session *s, isomt_context *context, key *public,
                               const key *secret) {
    return isomt_csidh_public_key(context, public->bytes, public->size, s->keyspace, secret->bytes,
                                  secret->size);
}

static isomt_status validate(isomt_context *context, const key *public) {
    return isomt_csidh_validate(context, NULL, public->bytes, public->size);
}

static isomt_status derive(const session *s, isomt_context *context, uint8_t *shared, size_t size,
                           bool raw, const key *secret, const key *peer) {
    return (raw ? isomt_csidh_derive_raw : isomt_csidh_derive)(
        context, shared, size, s->keyspace, secret->bytes, secret->size, peer->bytes, peer->size);
}

static isomt_status lane_use(const session *s, isomt_context *context, isomt_lane_use *use,
                             isomt_phase phase) {
    return isomt_csidh_lane_use(context, use, s->keyspace, phase);
}

void command_action(session *s) {
    const size_t degrees = isomt_params_degree_count(s->params);
    const size_t size = isomt_params_element_size(s->params);
    int32_t *exponents = allocate(degrees, sizeof *exponents);
    uint8_t *A = allocate(size, 1);
    size_t count = parse_list("--exponents", s->args.options[OPTION_EXPONENTS], exponents, degrees);
    if (count != degrees)
        fail(EXIT_REFUSED, "--exponents: wrong length: %s needs %zu exponents, not %zu",
             isomt_params_name(s->params), degrees, count);

    isomt_context *context = session_context(s, true);
    isomt_curve *curve;
    check(isomt_curve_create(&curve, s->params), NULL);
    if (s->args.options[OPTION_CURVE]) {
        parse_element(s, "--curve", s->args.options[OPTION_CURVE], A);
        check(isomt_csidh_validate(context, curve, A, size), "--curve");
    }
    check_keys(s, isomt_csidh_action(context, curve, s->keyspace, exponents, count, curve),
               "--exponents", NULL);
    check(isomt_curve_encode(A, size, curve), NULL);
    report_finish(s, json_pack("{so}", "A", report_element(s, A, false)));
    isomt_curve_destroy(curve);
    isomt_wipe(exponents, degrees * sizeof *exponents);
    free(exponents);
    free(A);
}

/* Moves the trial's curve by a fresh key. */
static void move_curve(trial *t) {
    key secret = key_create(t->s, ISOMT_KEY_SECRET, t->s->side);
    int32_t *exponents = allocate(secret.size, sizeof *exponents);
    check(generate(t->s, t->context, &secret), NULL);
    for (size_t i = 0; i < secret.size; i++)
        exponents[i] = (secret.bytes[i] ^ 0x80) - 0x80;
    trial_start(t);
    check(
        isomt_csidh_action(t->context, t->curve, t->s->keyspace, exponents, secret.size, t->curve),
        NULL);
    trial_stop(t);
    free(exponents);
    key_destroy(&secret);
}

static void run_action(trial *t) {
    if (!t->curve) {
        check(isomt_curve_create(&t->curve, t->s->params), NULL);
        move_curve(t);
    }
    move_curve(t);
}

static const operation operations[] = {
    {"action", true, run_action, NULL},
    {"validate", true, run_validate, NULL},
    {"exchange", false, run_exchange, NULL},
    {"field", false, run_field, report_field},
    {0},
};

const scheme csidh_scheme = {
    ISOMT_FAMILY_CSIDH, NULL, generate, public_key, validate, derive, lane_use, operations,
};
