/* B-SIKE. With H for SHAKE256, pk the static key and m a random message:
 *
 *     r = H(m, pk) mod 2^bits,    c0 = side a's public key of r,    c1 = m xor H(the shared A),
 *
 * and the key is H(m, c0, c1). If c0 is not what m gives, the secret s takes m's place.
 *
 * SIKE differs in three things: its messages may be longer, it hashes the shared curve's j and not
 * its A, and its static scalar is below a power of 2. */
#include "bsidh_keys.h"
#include "hash.h"

size_t isomt_bsike_key_size(const isomt_params *params) {
    return !params->sides ? 0 : params->sike_size > 0 ? params->sike_size : ISOMT_BSIKE_KEY_SIZE;
}

/* Of a message, of the secret s and of a key. */
static size_t seed_size(const isomt_context *context) {
    return isomt_bsike_key_size(context->params);
}

/* All that a call must wipe. */
typedef struct secrets {
    bsidh_values values;
    uint8_t *ciphertext; /* room for one, and then for an element's bytes */
    size_t room;
    uint8_t message[ISOMT_MAX_KEM_KEY_SIZE], key[ISOMT_MAX_KEM_KEY_SIZE];
} secrets;

static size_t ciphertext_room(const isomt_context *context) {
    return ISOMT_MAX_KEM_KEY_SIZE + (context ? 4 * plain_size(context->params) : 0);
}

#define SECRETS(c) {BSIDH_VALUES(c), ON_STACK(ciphertext_room(c)), .room = ciphertext_room(c)}

/* Room for an element's bytes. */
static uint8_t *bytes_of(const isomt_context *context, const secrets *t) {
    return t->ciphertext + t->room - plain_size(context->params);
}

static void wipe_secrets(secrets *t) {
    isomt_wipe(t->values.k, t->values.size);
    isomt_wipe(t->ciphertext, t->room);
    isomt_wipe(t, sizeof *t);
}

static size_t public_size_of(const isomt_context *context) {
    return isomt_key_size(context->params, ISOMT_KEY_KEM_PUBLIC);
}

static const uint8_t *public_key_in(const isomt_context *context, const uint8_t *secret) {
    return secret + seed_size(context) + integer_size(context->params);
}

/* Sets the scalar to the message's r, and c0 to its public key. Only r mod the order matters. */
OWN_FRAME static isomt_status commit(isomt_context *context, secrets *t,
                                     const uint8_t *public_key) {
    const parameter_set *params = context->params;
    const hash_input inputs[] = {{t->message, seed_size(context)},
                                 {public_key, public_size_of(context)}};
    const isomt_status status = shake256(bytes_of(context, t), integer_size(params), inputs, 2);
    if (status != ISOMT_OK)
        return status;
    limbs_from_bytes(t->values.value, params->limbs + 1, bytes_of(context, t),
                     integer_size(params));
    limbs_truncate(t->values.value, params->limbs, params->bits);
    /* The order may fill its limbs, and the reduction needs a spare bit. */
    limb *order = ON_STACK(plain_size(params));
    memcpy(order, side_of(params, ISOMT_SIDE_A)->order, params->limbs * sizeof *order);
    limbs_mod(t->values.k, t->values.value, order, params->limbs + 1);
    return public_key_compute(context, t->ciphertext, ISOMT_SIDE_A, t->values.k);
}

/* out = in xor H(the curve that the scalar reaches). */
static isomt_status apply_pad(isomt_context *context, secrets *t, uint8_t *out, const uint8_t *in,
                              isomt_side side, const limb *peer) {
    isomt_status status = shared_curve(context, t->values.value, context->params->sike_size > 0,
                                       side, t->values.k, peer);
    if (status != ISOMT_OK)
        return status;
    element_write(bytes_of(context, t), context->params, t->values.value);
    status = shake256(
        t->key, seed_size(context),
        &(hash_input){bytes_of(context, t), isomt_params_element_size(context->params)}, 1);
    for (size_t i = 0; i < seed_size(context); i++)
        t->key[i] ^= in[i];
    memcpy(out, t->key, seed_size(context));
    return status;
}

/* Writes and releases the key. `shared` may be part of the ciphertext. */
static isomt_status release_key(const isomt_context *context, uint8_t *shared, secrets *t,
                                const uint8_t *ciphertext, size_t size) {
    const hash_input inputs[] = {{t->message, seed_size(context)}, {ciphertext, size}};
    const isomt_status status = shake256(shared, seed_size(context), inputs, 2);
    release(shared, seed_size(context));
    return status;
}

static isomt_status draw_scalar(isomt_context *context, uint8_t *k, size_t size) {
    const parameter_set *params = context->params;
    if (params->sike_size == 0)
        return isomt_bsidh_generate(context, k, size, ISOMT_SIDE_B);
    const size_t bits = sike_scalar_bits(params), used = (bits + 7) / 8;
    memset(k, 0, size);
    const isomt_status status = status_of_draw(random_bytes(&context->random, k, used));
    k[used - 1] &= (uint8_t)(0xff >> (8 * used - bits));
    return status;
}

isomt_status isomt_bsike_generate(isomt_context *context, uint8_t *secret, size_t secret_size,
                                  uint8_t *public_key, size_t public_size) {
    DIT_SCOPE;
    isomt_status status = check_key(context, secret, secret_size, ISOMT_KEY_KEM_SECRET);
    if (status == ISOMT_OK) {
        const size_t size = integer_size(context->params);
        status = status_of_draw(random_bytes(&context->random, secret, seed_size(context)));
        if (status == ISOMT_OK)
            status = draw_scalar(context, secret + seed_size(context), size);
        if (status == ISOMT_OK)
            status = isomt_bsidh_public_key(context, public_key, public_size, ISOMT_SIDE_B,
                                            secret + seed_size(context), size);
        if (status == ISOMT_OK)
            memmove(secret + seed_size(context) + size, public_key, public_size);
    }
    zero_on_failure(status, public_key, public_size);
    return scrubbed(zero_on_failure(status, secret, secret_size), SCRUB_CODING);
}

/* Writes the public key of the secret's scalar, and compares it with the one in the secret. */
static isomt_status check_pair(isomt_context *context, uint8_t *computed, const uint8_t *secret) {
    const size_t size = public_size_of(context);
    const isomt_status status =
        isomt_bsidh_public_key(context, computed, size, ISOMT_SIDE_B, secret + seed_size(context),
                               integer_size(context->params));
    /* One bit for the whole key: whether it is well formed. */
    return status != ISOMT_OK ||
                   ct_declassify_mask(ct_same_bytes(computed, public_key_in(context, secret), size))
               ? status
               : ISOMT_ERROR_KEY_MISMATCH;
}

isomt_status isomt_bsike_public_key(isomt_context *context, uint8_t *public_key, size_t public_size,
                                    const uint8_t *secret, size_t secret_size) {
    DIT_SCOPE;
    uint8_t *computed = ON_STACK(ciphertext_room(context));
    isomt_status status = check_key(context, secret, secret_size, ISOMT_KEY_KEM_SECRET);
    if (status == ISOMT_OK)
        status = check_key(context, public_key, public_size, ISOMT_KEY_KEM_PUBLIC);
    if (status == ISOMT_OK)
        status = check_pair(context, computed, secret);
    if (status == ISOMT_OK)
        memcpy(public_key, computed, public_size);
    isomt_wipe(computed, ciphertext_room(context));
    return scrubbed(zero_on_failure(status, public_key, public_size), SCRUB_CODING);
}

isomt_status isomt_bsike_encapsulate(isomt_context *context, uint8_t *shared, size_t shared_size,
                                     uint8_t *ciphertext, size_t ciphertext_size,
                                     const uint8_t *public_key, size_t public_size) {
    DIT_SCOPE;
    secrets t = SECRETS(context);
    isomt_status status = check_key(context, public_key, public_size, ISOMT_KEY_KEM_PUBLIC);
    if (status == ISOMT_OK)
        status = check_key(context, ciphertext, ciphertext_size, ISOMT_KEY_KEM_CIPHERTEXT);
    if (status == ISOMT_OK)
        status = check_buffer(shared, shared_size, seed_size(context));
    if (status == ISOMT_OK)
        status = public_key_read_var(context, t.values.peer, ISOMT_SIDE_B, public_key);
    if (status == ISOMT_OK)
        status = status_of_draw(random_bytes(&context->random, t.message, seed_size(context)));
    if (status == ISOMT_OK)
        status = commit(context, &t, public_key);
    if (status == ISOMT_OK)
        status = apply_pad(context, &t, t.ciphertext + public_size, t.message, ISOMT_SIDE_A,
                           t.values.peer);
    if (status == ISOMT_OK) {
        memcpy(ciphertext, t.ciphertext, ciphertext_size);
        release(ciphertext, ciphertext_size);
        status = release_key(context, shared, &t, t.ciphertext, ciphertext_size);
    }
    wipe_secrets(&t);
    zero_on_failure(status, ciphertext, ciphertext_size);
    return scrubbed(zero_on_failure(status, shared, shared_size), SCRUB_ARITHMETIC);
}

/* Leaves the message in t, and whether it gives c0 again in *genuine. */
OWN_FRAME static isomt_status open_ciphertext(isomt_context *context, secrets *t, ct_mask *genuine,
                                              const uint8_t *secret, const uint8_t *ciphertext) {
    const size_t size = public_size_of(context);
    limb *c0 = t->values.peer;
    isomt_status status = public_key_read_var(context, c0, ISOMT_SIDE_A, ciphertext);
    if (status == ISOMT_ERROR_MEMORY || status == ISOMT_ERROR_TOPOLOGY ||
        status == ISOMT_ERROR_CANCELLED)
        return status;
    if (status != ISOMT_OK) /* anyone can see that, so it needs no mask */
        return ISOMT_OK;
    status = apply_pad(context, t, t->message, ciphertext + size, ISOMT_SIDE_B, c0);
    if (status == ISOMT_OK)
        status = commit(context, t, public_key_in(context, secret));
    *genuine = ct_same_bytes(t->ciphertext, ciphertext, size);
    return status;
}

static isomt_status decapsulate(isomt_context *context, uint8_t *shared, size_t shared_size,
                                const uint8_t *secret, size_t secret_size,
                                const uint8_t *ciphertext, size_t ciphertext_size, bool checked) {
    DIT_SCOPE;
    secrets t = SECRETS(context);
    ct_mask genuine = 0;
    isomt_status status = check_key(context, secret, secret_size, ISOMT_KEY_KEM_SECRET);
    if (status == ISOMT_OK)
        status = check_key(context, ciphertext, ciphertext_size, ISOMT_KEY_KEM_CIPHERTEXT);
    if (status == ISOMT_OK)
        status = check_buffer(shared, shared_size, seed_size(context));
    if (status == ISOMT_OK)
        status =
            scalar_read(t.values.k, context->params, ISOMT_SIDE_B, secret + seed_size(context));
    /* For every ciphertext: checking only after a rejection would show which ones are rejected. */
    if (status == ISOMT_OK && checked)
        status = check_pair(context, t.ciphertext, secret);
    if (status == ISOMT_OK)
        status = open_ciphertext(context, &t, &genuine, secret, ciphertext);
    if (status == ISOMT_OK) {
        for (size_t i = 0; i < seed_size(context); i++)
            t.message[i] = (uint8_t)ct_select(genuine, t.message[i], secret[i]);
        status = release_key(context, shared, &t, ciphertext, ciphertext_size);
    }
    wipe_secrets(&t);
    return scrubbed(zero_on_failure(status, shared, shared_size), SCRUB_ARITHMETIC);
}

isomt_status isomt_bsike_decapsulate(isomt_context *context, uint8_t *shared, size_t shared_size,
                                     const uint8_t *secret, size_t secret_size,
                                     const uint8_t *ciphertext, size_t ciphertext_size) {
    return decapsulate(context, shared, shared_size, secret, secret_size, ciphertext,
                       ciphertext_size, true);
}

isomt_status isomt_bsike_decapsulate_unchecked(isomt_context *context, uint8_t *shared,
                                               size_t shared_size, const uint8_t *secret,
                                               size_t secret_size, const uint8_t *ciphertext,
                                               size_t ciphertext_size) {
    return decapsulate(context, shared, shared_size, secret, secret_size, ciphertext,
                       ciphertext_size, false);
}
