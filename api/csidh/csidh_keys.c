/* CSIDH's key exchange. */
#include "csidh_keys.h"

void exponents_of_secret(int32_t *exponents, const uint8_t *secret, size_t count) {
    for (size_t i = 0; i < count; i++)
        exponents[i] = (secret[i] ^ 0x80) - 0x80;
}

isomt_status check_in_keyspace(const isomt_keyspace *keyspace, const uint8_t *secret) {
    int32_t exponents[MAX_DEGREES];
    exponents_of_secret(exponents, secret, keyspace->params->degrees);
    /* One bit for the whole key: the caller is told whether it was refused, and no more. */
    const bool inside = ct_declassify_mask(keyspace_contains(keyspace, exponents));
    isomt_wipe(exponents, sizeof exponents);
    return inside ? ISOMT_OK : ISOMT_ERROR_OUTSIDE_KEYSPACE;
}

isomt_status isomt_csidh_generate(isomt_context *context, uint8_t *secret, size_t secret_size,
                                  const isomt_keyspace *keyspace) {
    DIT_SCOPE;
    int32_t exponents[MAX_DEGREES];
    isomt_status status = check_secret(context, keyspace, secret, secret_size);
    if (status == ISOMT_OK)
        status = status_of_draw(keyspace_sample(keyspace, exponents, &context->random));
    for (size_t i = 0; status == ISOMT_OK && i < secret_size; i++)
        secret[i] = (uint8_t)exponents[i];
    isomt_wipe(exponents, sizeof exponents);
    return scrubbed(zero_on_failure(status, secret, secret_size), SCRUB_CODING);
}

/* The peer's curve may be the result of a secret action. */
OWN_FRAME static isomt_status refuse_start_curve(const isomt_curve *E) {
    const ct_mask is_start =
        ct_same_bytes((const uint8_t *)E->A, (const uint8_t *)E->params->start_A,
                      E->params->limbs * sizeof(limb));
    /* One bit: the caller is told whether the curve was refused, and no more. */
    return ct_declassify_mask(is_start) ? ISOMT_ERROR_START_CURVE : ISOMT_OK;
}

isomt_status validate_peer_for(isomt_context *context, isomt_curve *E,
                               const isomt_keyspace *keyspace, isomt_key_kind kind,
                               const uint8_t *key, size_t key_size) {
    if (!context)
        return empty_on_failure(ISOMT_ERROR_ARGUMENT, E);
    if (!E)
        E = start_curve(ON_STACK(curve_size(context->params)), context->params);
    const isomt_status status = isomt_csidh_validate_for(context, E, keyspace, kind, key, key_size);
    return status == ISOMT_OK ? empty_on_failure(refuse_start_curve(E), E) : status;
}

isomt_status isomt_csidh_validate_peer(isomt_context *context, isomt_curve *E, isomt_key_kind kind,
                                       const uint8_t *key, size_t key_size) {
    return validate_peer_for(context, E, NULL, kind, key, key_size);
}

static isomt_status meet_peer(isomt_context *context, isomt_curve *E, const key_call *call) {
    const struct key_peer *peer = &call->peer;
    start_curve(E, context->params);
    if (!peer->given)
        return ISOMT_OK;
    const isomt_status status = peer->curve
                                    ? check_curve(peer->curve, context->params)
                                    : isomt_csidh_validate_for(context, E, call->keyspace,
                                                               peer->kind, peer->bytes, peer->size);
    if (status != ISOMT_OK)
        return status;
    return refuse_start_curve(peer->curve ? memcpy(E, peer->curve, curve_size(E->params)) : E);
}

static isomt_status check_output(const isomt_context *context, const struct key_output *out) {
    if (out->curve)
        return out->curve->params != context->params ? ISOMT_ERROR_OTHER_PARAMS
               : out->kind != ISOMT_KEY_PUBLIC       ? ISOMT_ERROR_ARGUMENT
                                                     : ISOMT_OK;
    return out->form == OUTPUT_PUBLIC_KEY
               ? check_public(context, out->kind, out->bytes, out->size)
               : check_buffer(out->bytes, out->size,
                              shared_size_for(context->params, out->form == OUTPUT_SHARED_HASH));
}

isomt_status key_call_begin(isomt_context *context, isomt_curve *E, const key_call *call) {
    isomt_status status = check_secret(context, call->keyspace, call->secret, call->secret_size);
    if (status == ISOMT_OK)
        status = check_output(context, &call->output);
    if (status == ISOMT_OK)
        status = meet_peer(context, E, call);
    if (status == ISOMT_OK)
        status = check_in_keyspace(call->keyspace, call->secret);
    return status == ISOMT_OK ? give_points(context, E, call->keyspace) : status;
}

static isomt_status move_by_key(isomt_context *context, isomt_curve *E, const key_call *call) {
    int32_t exponents[MAX_DEGREES];
    exponents_of_secret(exponents, call->secret, call->secret_size);
    const csidh_request request = {
        .keyspace = call->keyspace,
        .exponents = exponents,
        .final_root = call->output.kind == ISOMT_KEY_PUBLIC_2T ? EXTRA_OF(E) : NULL};
    const isomt_status status = move_curve(context, E, request);
    isomt_wipe(exponents, sizeof exponents);
    return status;
}

isomt_status key_call_finish(isomt_context *context, const key_call *call, const isomt_curve *E) {
    const struct key_output *out = &call->output;
    if (out->curve)
        return isomt_curve_copy(out->curve, E);
    return out->form == OUTPUT_PUBLIC_KEY
               ? isomt_csidh_encode_for(context, call->keyspace, out->kind, out->bytes, out->size,
                                        E)
               : release_shared(out->bytes, E->params, E->A, out->form == OUTPUT_SHARED_HASH);
}

isomt_status key_call_run(isomt_context *context, const key_call *call) {
    DIT_SCOPE;
    if (!context)
        return zero_on_failure(ISOMT_ERROR_ARGUMENT, call->output.bytes, call->output.size);
    const size_t size = curve_size(context->params);
    isomt_curve *E = ON_STACK(size);
    isomt_status status = key_call_begin(context, E, call);
    if (status == ISOMT_OK)
        status = move_by_key(context, E, call);
    if (status == ISOMT_OK)
        status = key_call_finish(context, call, E);
    isomt_wipe(E, size);
    return scrubbed(zero_on_failure(status, call->output.bytes, call->output.size),
                    SCRUB_ARITHMETIC);
}

isomt_status isomt_csidh_public_key_as(isomt_context *context, isomt_key_kind kind, uint8_t *key,
                                       size_t key_size, const isomt_keyspace *keyspace,
                                       const uint8_t *secret, size_t secret_size) {
    return key_call_run(context,
                        &(key_call){keyspace, secret, secret_size,
                                    .output = {OUTPUT_PUBLIC_KEY, key, key_size, .kind = kind}});
}

isomt_status isomt_csidh_public_key(isomt_context *context, uint8_t *public_key, size_t public_size,
                                    const isomt_keyspace *keyspace, const uint8_t *secret,
                                    size_t secret_size) {
    return isomt_csidh_public_key_as(context, ISOMT_KEY_PUBLIC, public_key, public_size, keyspace,
                                     secret, secret_size);
}

isomt_status isomt_csidh_derive(isomt_context *context, uint8_t *shared, size_t shared_size,
                                const isomt_keyspace *keyspace, const uint8_t *secret,
                                size_t secret_size, const uint8_t *peer, size_t peer_size) {
    return key_call_run(context,
                        &(key_call){keyspace, secret, secret_size,
                                    .output = {OUTPUT_SHARED_HASH, .bytes = shared, shared_size},
                                    .peer = {true, NULL, peer, peer_size, ISOMT_KEY_PUBLIC}});
}

isomt_status isomt_csidh_derive_raw(isomt_context *context, uint8_t *shared, size_t shared_size,
                                    const isomt_keyspace *keyspace, const uint8_t *secret,
                                    size_t secret_size, const uint8_t *peer, size_t peer_size) {
    return key_call_run(context,
                        &(key_call){keyspace, secret, secret_size,
                                    .output = {OUTPUT_SHARED_CURVE, .bytes = shared, shared_size},
                                    .peer = {true, NULL, peer, peer_size, ISOMT_KEY_PUBLIC}});
}

isomt_status isomt_csidh_derive_from(isomt_context *context, uint8_t *shared, size_t shared_size,
                                     const isomt_keyspace *keyspace, const uint8_t *secret,
                                     size_t secret_size, const isomt_curve *peer) {
    return key_call_run(context,
                        &(key_call){keyspace, secret, secret_size,
                                    .output = {OUTPUT_SHARED_HASH, .bytes = shared, shared_size},
                                    .peer = {true, peer, .kind = ISOMT_KEY_PUBLIC}});
}

isomt_status isomt_csidh_derive_raw_from(isomt_context *context, uint8_t *shared,
                                         size_t shared_size, const isomt_keyspace *keyspace,
                                         const uint8_t *secret, size_t secret_size,
                                         const isomt_curve *peer) {
    return key_call_run(context,
                        &(key_call){keyspace, secret, secret_size,
                                    .output = {OUTPUT_SHARED_CURVE, .bytes = shared, shared_size},
                                    .peer = {true, peer, .kind = ISOMT_KEY_PUBLIC}});
}

isomt_status isomt_csidh_blind(isomt_context *context, uint8_t *public_key, size_t public_size,
                               const isomt_keyspace *keyspace, const uint8_t *secret,
                               size_t secret_size, const uint8_t *peer, size_t peer_size) {
    return isomt_csidh_derive_raw(context, public_key, public_size, keyspace, secret, secret_size,
                                  peer, peer_size);
}

isomt_status isomt_csidh_blind_as(isomt_context *context, isomt_key_kind kind, uint8_t *key,
                                  size_t key_size, const isomt_keyspace *keyspace,
                                  const uint8_t *secret, size_t secret_size,
                                  const isomt_curve *peer) {
    return key_call_run(context,
                        &(key_call){keyspace, secret, secret_size,
                                    .output = {OUTPUT_PUBLIC_KEY, key, key_size, .kind = kind},
                                    .peer = {true, peer, .kind = ISOMT_KEY_PUBLIC}});
}
