/* CSIDH's keys, curves and key exchange. */
#include <stdlib.h>

#include "context.h"
#include "keyspace.h"

struct isomt_curve {
    const isomt_params *params;
    bool valid;
    limb A[MAX_LIMBS];
};

static isomt_curve start_curve(const isomt_params *params) {
    isomt_curve start = {params, true, {0}};
    memcpy(start.A, params->start_A, params->limbs * sizeof *start.A);
    return start;
}

isomt_status isomt_curve_create(isomt_curve **E, const isomt_params *params) {
    if (E)
        *E = NULL;
    if (!E || !params)
        return ISOMT_ERROR_ARGUMENT;
    if (params->sides)
        return ISOMT_ERROR_OTHER_FAMILY;
    *E = malloc(sizeof **E);
    if (!*E)
        return ISOMT_ERROR_MEMORY;
    **E = start_curve(params);
    return ISOMT_OK;
}

void isomt_curve_destroy(isomt_curve *E) {
    isomt_wipe(E, sizeof *E);
    free(E);
}

/* Gives the caller's curve, if any, a result or else empties it. */
static isomt_status hand_over_curve(isomt_status status, isomt_curve *out, isomt_curve *result) {
    if (out && status == ISOMT_OK) {
        *out = *result;
    } else if (out) {
        out->valid = false;
        isomt_wipe(out->A, sizeof out->A);
    }
    isomt_wipe(result, sizeof *result);
    return status;
}

static isomt_status check_curve(const isomt_curve *E, const isomt_params *params) {
    return !E                    ? ISOMT_ERROR_ARGUMENT
           : E->params != params ? ISOMT_ERROR_OTHER_PARAMS
           : !E->valid           ? ISOMT_ERROR_EMPTY_CURVE
                                 : ISOMT_OK;
}

/* `secret` is the key's bytes or its exponents. */
static isomt_status check_secret(const isomt_context *context, const isomt_keyspace *keyspace,
                                 const void *secret, size_t count) {
    if (!context || !keyspace)
        return ISOMT_ERROR_ARGUMENT;
    if (keyspace->params != context->params)
        return ISOMT_ERROR_OTHER_PARAMS;
    return check_buffer(secret, count, context->params->degrees);
}

isomt_status isomt_curve_encode(uint8_t *A, size_t size, const isomt_curve *E) {
    isomt_status status = check_curve(E, E ? E->params : NULL);
    if (status == ISOMT_OK)
        status = check_buffer(A, size, isomt_params_element_size(E->params));
    if (status == ISOMT_OK)
        status = release_shared(A, E->params, E->A, false);
    return zero_on_failure(status, A, size);
}

static isomt_status validate(isomt_context *context, isomt_curve *E, const uint8_t *A,
                             size_t size) {
    static const isomt_status statuses[] = {
        [CURVE_VALID] = ISOMT_OK,
        [CURVE_NOT_REDUCED] = ISOMT_ERROR_NOT_REDUCED,
        [CURVE_SINGULAR] = ISOMT_ERROR_SINGULAR,
        [CURVE_ORDINARY] = ISOMT_ERROR_ORDINARY,
        [CURVE_WRONG_ORBIT] = ISOMT_ERROR_WRONG_ORBIT,
        [CURVE_UNDECIDED] = ISOMT_ERROR_UNDECIDED,
    };
    isomt_status status = context->params->sides
                              ? ISOMT_ERROR_OTHER_FAMILY
                              : check_buffer(A, size, isomt_params_element_size(context->params));
    if (status == ISOMT_OK)
        status = context_prepare(context);
    if (status != ISOMT_OK)
        return status;
    *E = (isomt_curve){context->params, true, {0}};
    limbs_from_bytes(E->A, MAX_LIMBS, A, size);
    curve_verdict verdict;
    status = status_of_engine(csidh_validate_var(context->group, &verdict, E->A));
    return status == ISOMT_OK ? statuses[verdict] : status;
}

isomt_status isomt_csidh_validate(isomt_context *context, isomt_curve *E, const uint8_t *A,
                                  size_t size) {
    isomt_curve result = {0};
    isomt_status status = !context                            ? ISOMT_ERROR_ARGUMENT
                          : E && E->params != context->params ? ISOMT_ERROR_OTHER_PARAMS
                                                              : validate(context, &result, A, size);
    return hand_over_curve(status, E, &result);
}

/* Moves a valid curve by checked arguments. */
static isomt_status act(isomt_context *context, isomt_curve *E, const isomt_keyspace *keyspace,
                        const int32_t *exponents) {
    /* One bit for the whole key: the caller is told whether it was refused, and no more. */
    if (!ct_declassify_mask(keyspace_contains(keyspace, exponents)))
        return ISOMT_ERROR_OUTSIDE_KEYSPACE;
    isomt_status status = context_prepare_team(context);
    if (status != ISOMT_OK)
        return status;
    const csidh_request request = {keyspace, exponents, E->A, .random = context->random};
    return status_of_engine(csidh_act(context->group, E->A, &request));
}

static isomt_status act_by_key(isomt_context *context, isomt_curve *E,
                               const isomt_keyspace *keyspace, const uint8_t *secret) {
    int32_t exponents[MAX_DEGREES];
    for (size_t i = 0; i < context->params->degrees; i++)
        exponents[i] = (secret[i] ^ 0x80) - 0x80;
    isomt_status status = act(context, E, keyspace, exponents);
    isomt_wipe(exponents, sizeof exponents);
    return status;
}

isomt_status isomt_csidh_action(isomt_context *context, isomt_curve *out,
                                const isomt_keyspace *keyspace, const int32_t *exponents,
                                size_t count, const isomt_curve *E) {
    isomt_curve result = {0};
    isomt_status status =
        out ? check_secret(context, keyspace, exponents, count) : ISOMT_ERROR_ARGUMENT;
    if (status == ISOMT_OK)
        status = out->params == context->params ? check_curve(E, context->params)
                                                : ISOMT_ERROR_OTHER_PARAMS;
    if (status == ISOMT_OK) {
        result = *E;
        status = act(context, &result, keyspace, exponents);
    }
    return hand_over_curve(status, out, &result);
}

isomt_status isomt_csidh_generate(isomt_context *context, uint8_t *secret, size_t secret_size,
                                  const isomt_keyspace *keyspace) {
    int32_t exponents[MAX_DEGREES];
    isomt_status status = check_secret(context, keyspace, secret, secret_size);
    if (status == ISOMT_OK)
        status = status_of_draw(keyspace_sample(keyspace, exponents, &context->random));
    for (size_t i = 0; status == ISOMT_OK && i < secret_size; i++)
        secret[i] = (uint8_t)exponents[i];
    isomt_wipe(exponents, sizeof exponents);
    return zero_on_failure(status, secret, secret_size);
}

isomt_status isomt_csidh_public_key(isomt_context *context, uint8_t *public_key, size_t public_size,
                                    const isomt_keyspace *keyspace, const uint8_t *secret,
                                    size_t secret_size) {
    isomt_status status = check_secret(context, keyspace, secret, secret_size);
    if (status == ISOMT_OK)
        status = check_buffer(public_key, public_size, isomt_params_element_size(context->params));
    if (status == ISOMT_OK) {
        isomt_curve E = start_curve(context->params);
        status = act_by_key(context, &E, keyspace, secret);
        if (status == ISOMT_OK)
            status = isomt_curve_encode(public_key, public_size, &E);
    }
    return zero_on_failure(status, public_key, public_size);
}

static isomt_status derive(isomt_context *context, uint8_t *shared, size_t shared_size, bool hashed,
                           const isomt_keyspace *keyspace, const uint8_t *secret,
                           size_t secret_size, const uint8_t *peer, size_t peer_size) {
    isomt_curve E;
    isomt_status status = check_secret(context, keyspace, secret, secret_size);
    if (status == ISOMT_OK)
        status = check_buffer(shared, shared_size, shared_size_for(context->params, hashed));
    if (status == ISOMT_OK)
        status = validate(context, &E, peer, peer_size);
    if (status == ISOMT_OK && memcmp(E.A, E.params->start_A, E.params->limbs * sizeof *E.A) == 0)
        status = ISOMT_ERROR_START_CURVE;
    if (status == ISOMT_OK)
        status = act_by_key(context, &E, keyspace, secret);
    if (status == ISOMT_OK)
        status = release_shared(shared, E.params, E.A, hashed);
    isomt_wipe(&E, sizeof E);
    return zero_on_failure(status, shared, shared_size);
}

isomt_status isomt_csidh_derive(isomt_context *context, uint8_t *shared, size_t shared_size,
                                const isomt_keyspace *keyspace, const uint8_t *secret,
                                size_t secret_size, const uint8_t *peer, size_t peer_size) {
    return derive(context, shared, shared_size, true, keyspace, secret, secret_size, peer,
                  peer_size);
}

isomt_status isomt_csidh_derive_raw(isomt_context *context, uint8_t *shared, size_t shared_size,
                                    const isomt_keyspace *keyspace, const uint8_t *secret,
                                    size_t secret_size, const uint8_t *peer, size_t peer_size) {
    return derive(context, shared, shared_size, false, keyspace, secret, secret_size, peer,
                  peer_size);
}
