#include "bsidh_keys.h"

#include <math.h>
#include <stdlib.h>

struct isomt_basis {
    const isomt_params *params; /* NULL while empty */
    isomt_side maker;
    limb *points;
};

size_t bsidh_values_size(const isomt_context *context) {
    return (context ? 9 * context->params->limbs + 1 : 1) * sizeof(limb);
}

bsidh_values bsidh_values_at(limb *room, const isomt_context *context) {
    const size_t n = context ? context->params->limbs : 0;
    return (bsidh_values){room, room + n + 1, room + 3 * n + 1, bsidh_values_size(context)};
}

bool is_side(isomt_side side) {
    return side == ISOMT_SIDE_A || side == ISOMT_SIDE_B;
}

static unsigned index_of(isomt_side side) {
    return side == ISOMT_SIDE_B;
}

static isomt_side other_than(isomt_side side) {
    return side == ISOMT_SIDE_A ? ISOMT_SIDE_B : ISOMT_SIDE_A;
}

const bsidh_side *side_of(const parameter_set *params, isomt_side side) {
    return &params->sides[index_of(side)];
}

double isomt_bsidh_key_bits(const isomt_params *params, isomt_side side) {
    double bits = 0;
    for (size_t i = 0; params->sides && is_side(side) && i < side_of(params, side)->factor_count;
         i++)
        bits += side_of(params, side)->factors[i].exponent *
                log2(side_of(params, side)->factors[i].prime);
    return bits;
}

isomt_status check_key(const isomt_context *context, const void *key, size_t size,
                       isomt_key_kind kind) {
    return !context ? ISOMT_ERROR_ARGUMENT
           : !context->params->sides
               ? ISOMT_ERROR_OTHER_FAMILY
               : check_buffer(key, size, isomt_key_size(context->params, kind));
}

static isomt_status check_side_key(const isomt_context *context, isomt_side side, const void *key,
                                   size_t size, isomt_key_kind kind) {
    return is_side(side) ? check_key(context, key, size, kind) : ISOMT_ERROR_ARGUMENT;
}

OWN_FRAME isomt_status check_scalar(const limb *k, const parameter_set *params, isomt_side side) {
    /* One bit for the whole key: the caller is told whether it was refused, and no more. */
    return ct_declassify_mask(limbs_less(k, side_of(params, side)->order, params->limbs))
               ? ISOMT_OK
               : ISOMT_ERROR_SCALAR_RANGE;
}

isomt_status scalar_read(limb *k, const parameter_set *params, isomt_side side,
                         const uint8_t *bytes) {
    limbs_from_bytes(k, params->limbs, bytes, integer_size(params));
    return check_scalar(k, params, side);
}

isomt_status check_basis_var(isomt_context *context, const limb *basis, isomt_side owner) {
    CALL_SCOPE(context);
    static const isomt_status statuses[] = {
        [BASIS_VALID] = ISOMT_OK,
        [BASIS_MISSES_ORIGIN] = ISOMT_ERROR_BASIS_ORIGIN,
        [BASIS_ORDINARY] = ISOMT_ERROR_ORDINARY,
        [BASIS_DEPENDENT] = ISOMT_ERROR_BASIS_DEPENDENT,
        [BASIS_SHORT_ORDER] = ISOMT_ERROR_BASIS_SHORT_ORDER,
        [BASIS_OTHER_TORSION] = ISOMT_ERROR_BASIS_TORSION,
        [BASIS_SINGULAR] = ISOMT_ERROR_SINGULAR,
        [BASIS_REPEATED] = ISOMT_ERROR_BASIS_REPEATED,
        [BASIS_ZERO] = ISOMT_ERROR_BASIS_ZERO,
    };
    basis_verdict verdict;
    isomt_status status = context_prepare_team(context);
    if (status == ISOMT_OK)
        status =
            status_of_engine(bsidh_validate_var(context->walks, &verdict, index_of(owner), basis));
    return status == ISOMT_OK ? statuses[verdict] : status;
}

isomt_status public_key_read_var(isomt_context *context, limb *basis, isomt_side maker,
                                 const uint8_t *bytes) {
    const size_t size = isomt_params_element_size(context->params);
    for (size_t i = 0; i < 3; i++)
        if (!element_read_var(basis + i * plain_limbs_of(context->params), context->params,
                              bytes + i * size))
            return ISOMT_ERROR_NOT_REDUCED;
    const isomt_status status = check_basis_var(context, basis, other_than(maker));
    if (status == ISOMT_ERROR_BASIS_TORSION && check_basis_var(context, basis, maker) == ISOMT_OK)
        return ISOMT_ERROR_OTHER_SIDE;
    return status;
}

isomt_status public_key_compute(isomt_context *context, uint8_t *bytes, isomt_side side,
                                const limb *k) {
    CALL_SCOPE(context);
    const size_t size = 3 * plain_size(context->params);
    limb *image = ON_STACK(size);
    isomt_status status = context_prepare_team(context);
    if (status == ISOMT_OK)
        status = status_of_engine(bsidh_push_basis(context->walks, image, index_of(side), k));
    for (size_t i = 0; status == ISOMT_OK && i < 3; i++)
        element_write(bytes + i * isomt_params_element_size(context->params), context->params,
                      image + i * plain_limbs_of(context->params));
    isomt_wipe(image, size);
    return status;
}

isomt_status shared_curve(isomt_context *context, limb *value, bool as_j, isomt_side side,
                          const limb *k, const limb *peer) {
    CALL_SCOPE(context);
    const isomt_status status = context_prepare_team(context);
    if (status != ISOMT_OK)
        return status;
    return status_of_engine(
        bsidh_reach_curve(context->walks, value, as_j, index_of(side), k, peer));
}

isomt_status isomt_bsidh_generate(isomt_context *context, uint8_t *secret, size_t secret_size,
                                  isomt_side side) {
    DIT_SCOPE;
    const bsidh_values t = BSIDH_VALUES(context);
    isomt_status status = check_side_key(context, side, secret, secret_size, ISOMT_KEY_SECRET);
    if (status == ISOMT_OK)
        status = status_of_draw(random_integer(
            &context->random, t.k, side_of(context->params, side)->order, context->params->limbs));
    if (status == ISOMT_OK)
        limbs_to_bytes(secret, secret_size, t.k);
    isomt_wipe(t.k, t.size);
    return scrubbed(zero_on_failure(status, secret, secret_size), SCRUB_CODING);
}

isomt_status isomt_bsidh_public_key(isomt_context *context, uint8_t *public_key, size_t public_size,
                                    isomt_side side, const uint8_t *secret, size_t secret_size) {
    DIT_SCOPE;
    const bsidh_values t = BSIDH_VALUES(context);
    isomt_status status = check_side_key(context, side, secret, secret_size, ISOMT_KEY_SECRET);
    if (status == ISOMT_OK)
        status = check_key(context, public_key, public_size, ISOMT_KEY_PUBLIC);
    if (status == ISOMT_OK)
        status = scalar_read(t.k, context->params, side, secret);
    if (status == ISOMT_OK)
        status = public_key_compute(context, public_key, side, t.k);
    if (status == ISOMT_OK)
        release(public_key, public_size);
    isomt_wipe(t.k, t.size);
    return scrubbed(zero_on_failure(status, public_key, public_size), SCRUB_ARITHMETIC);
}

isomt_status isomt_basis_create(isomt_basis **basis) {
    if (!basis)
        return ISOMT_ERROR_ARGUMENT;
    *basis = calloc(1, sizeof **basis);
    return *basis ? ISOMT_OK : ISOMT_ERROR_MEMORY;
}

void isomt_basis_destroy(isomt_basis *basis) {
    if (basis)
        free(basis->points);
    free(basis);
}

/* The basis has room for its points. */
static isomt_status validate(isomt_context *context, isomt_basis *basis, isomt_side side,
                             const uint8_t *key, size_t size) {
    isomt_status status = check_side_key(context, side, key, size, ISOMT_KEY_PUBLIC);
    if (status == ISOMT_OK)
        status = public_key_read_var(context, basis->points, side, key);
    basis->params = status == ISOMT_OK ? context->params : NULL;
    basis->maker = side;
    return status;
}

isomt_status isomt_bsidh_validate(isomt_context *context, isomt_basis *basis, isomt_side side,
                                  const uint8_t *public_key, size_t public_size) {
    if (!basis)
        return validate(context, &(isomt_basis){.points = BSIDH_VALUES(context).peer}, side,
                        public_key, public_size);
    free(basis->points);
    basis->points = malloc(bsidh_values_size(context));
    basis->params = NULL;
    return basis->points ? validate(context, basis, side, public_key, public_size)
                         : ISOMT_ERROR_MEMORY;
}

typedef enum shared_form { AS_HASH, AS_J, AS_A } shared_form;

/* `status` is how the peer's validation went. */
static isomt_status derive(isomt_context *context, uint8_t *shared, size_t shared_size,
                           shared_form form, isomt_side side, const uint8_t *secret,
                           size_t secret_size, const isomt_basis *peer, isomt_status status) {
    DIT_SCOPE;
    const bool hashed = form == AS_HASH;
    const bsidh_values t = BSIDH_VALUES(context);
    if (status == ISOMT_OK)
        status = check_side_key(context, side, secret, secret_size, ISOMT_KEY_SECRET);
    if (status == ISOMT_OK)
        status = !peer                             ? ISOMT_ERROR_ARGUMENT
                 : !peer->params                   ? ISOMT_ERROR_EMPTY_CURVE
                 : peer->params != context->params ? ISOMT_ERROR_OTHER_PARAMS
                 : peer->maker == side
                     ? ISOMT_ERROR_OTHER_SIDE
                     : check_buffer(shared, shared_size, shared_size_for(peer->params, hashed));
    if (status == ISOMT_OK)
        status = scalar_read(t.k, context->params, side, secret);
    if (status == ISOMT_OK)
        status = shared_curve(context, t.value, form != AS_A, side, t.k, peer->points);
    if (status == ISOMT_OK)
        status = release_shared(shared, context->params, t.value, hashed);
    isomt_wipe(t.k, t.size);
    return scrubbed(zero_on_failure(status, shared, shared_size), SCRUB_ARITHMETIC);
}

isomt_status isomt_bsidh_derive(isomt_context *context, uint8_t *shared, size_t shared_size,
                                isomt_side side, const uint8_t *secret, size_t secret_size,
                                const uint8_t *peer, size_t peer_size) {
    isomt_basis basis = {.points = BSIDH_VALUES(context).peer};
    return derive(context, shared, shared_size, AS_HASH, side, secret, secret_size, &basis,
                  validate(context, &basis, other_than(side), peer, peer_size));
}

isomt_status isomt_bsidh_derive_raw(isomt_context *context, uint8_t *shared, size_t shared_size,
                                    isomt_side side, const uint8_t *secret, size_t secret_size,
                                    const uint8_t *peer, size_t peer_size) {
    isomt_basis basis = {.points = BSIDH_VALUES(context).peer};
    return derive(context, shared, shared_size, AS_J, side, secret, secret_size, &basis,
                  validate(context, &basis, other_than(side), peer, peer_size));
}

isomt_status isomt_bsidh_derive_curve(isomt_context *context, uint8_t *shared, size_t shared_size,
                                      isomt_side side, const uint8_t *secret, size_t secret_size,
                                      const uint8_t *peer, size_t peer_size) {
    isomt_basis basis = {.points = BSIDH_VALUES(context).peer};
    return derive(context, shared, shared_size, AS_A, side, secret, secret_size, &basis,
                  validate(context, &basis, other_than(side), peer, peer_size));
}

isomt_status isomt_bsidh_derive_validated(isomt_context *context, uint8_t *shared,
                                          size_t shared_size, isomt_side side,
                                          const uint8_t *secret, size_t secret_size,
                                          const isomt_basis *peer) {
    return derive(context, shared, shared_size, AS_J, side, secret, secret_size, peer, ISOMT_OK);
}

isomt_status isomt_bsidh_lane_use(isomt_context *context, isomt_lane_use *use, isomt_side side,
                                  isomt_phase phase) {
    CALL_SCOPE(context);
    lane_use phases[PHASES] = {{0}};
    isomt_status status = !context || !use || !is_side(side) || (unsigned)phase >= PHASES
                              ? ISOMT_ERROR_ARGUMENT
                          : !context->params->sides ? ISOMT_ERROR_OTHER_FAMILY
                                                    : context_prepare(context);
    if (status == ISOMT_OK)
        status = status_of_engine(bsidh_lane_use(context->walks, phases, index_of(side)));
    if (status == ISOMT_OK)
        *use = (isomt_lane_use){phases[phase].issued, phases[phase].needed};
    return zero_on_failure(status, use, sizeof *use);
}
