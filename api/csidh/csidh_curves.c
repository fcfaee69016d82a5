/* CSIDH's curves, and their encodings as public keys. */
#include "csidh_curves.h"

#include <stdlib.h>

isomt_curve *start_curve(void *room, const isomt_params *params) {
    isomt_curve *E = memset(room, 0, curve_size(params));
    E->params = params, E->valid = true, E->kind = ISOMT_KEY_PUBLIC;
    memcpy(E->A, params->start_A, plain_size(params));
    return E;
}

isomt_status isomt_curve_create(isomt_curve **E, const isomt_params *params) {
    if (E)
        *E = NULL;
    if (!E || !params)
        return ISOMT_ERROR_ARGUMENT;
    if (params->sides)
        return ISOMT_ERROR_OTHER_FAMILY;
    *E = malloc(curve_size(params));
    if (!*E)
        return ISOMT_ERROR_MEMORY;
    start_curve(*E, params);
    return ISOMT_OK;
}

_Static_assert(sizeof(isomt_curve) + 2 * sizeof(limb) <= ISOMT_CURVE_OVERHEAD, "it fits");

isomt_status isomt_curve_init(void *memory, size_t size, const isomt_params *params) {
    isomt_wipe(memory, size);
    if (!memory || !params || (uintptr_t)memory % _Alignof(isomt_curve) != 0)
        return ISOMT_ERROR_ARGUMENT;
    if (params->sides)
        return ISOMT_ERROR_OTHER_FAMILY;
    if (size < ISOMT_CURVE_OVERHEAD + 2 * integer_size(params))
        return ISOMT_ERROR_LENGTH;
    start_curve(memory, params);
    return ISOMT_OK;
}

void isomt_curve_destroy(isomt_curve *E) {
    if (E)
        isomt_wipe(E, curve_size(E->params));
    free(E);
}

isomt_status empty_on_failure(isomt_status status, isomt_curve *E) {
    if (E && status != ISOMT_OK) {
        E->valid = false;
        isomt_wipe(E->A, 2 * plain_size(E->params));
    }
    return status;
}

isomt_status check_curve(const isomt_curve *E, const isomt_params *params) {
    return !E                    ? ISOMT_ERROR_ARGUMENT
           : E->params != params ? ISOMT_ERROR_OTHER_PARAMS
           : !E->valid           ? ISOMT_ERROR_EMPTY_CURVE
                                 : ISOMT_OK;
}

isomt_status check_public(const isomt_context *context, isomt_key_kind kind, const void *key,
                          size_t size) {
    if (!context ||
        (kind != ISOMT_KEY_PUBLIC && kind != ISOMT_KEY_PUBLIC_2T && kind != ISOMT_KEY_PUBLIC_U))
        return ISOMT_ERROR_ARGUMENT;
    if (context->params->sides)
        return ISOMT_ERROR_OTHER_FAMILY;
    if (kind == ISOMT_KEY_PUBLIC_2T && !context->params->on_surface)
        return ISOMT_ERROR_NOT_ON_SURFACE;
    return check_buffer(key, size, isomt_key_size(context->params, kind));
}

isomt_status isomt_curve_copy(isomt_curve *copy, const isomt_curve *E) {
    DIT_SCOPE;
    const isomt_status status = copy ? check_curve(E, copy->params) : ISOMT_ERROR_ARGUMENT;
    if (status == ISOMT_OK)
        memmove(copy, E, curve_size(E->params));
    return scrubbed(empty_on_failure(status, copy), SCRUB_CODING);
}

isomt_status isomt_curve_encode(uint8_t *A, size_t size, const isomt_curve *E) {
    DIT_SCOPE;
    isomt_status status = check_curve(E, E ? E->params : NULL);
    if (status == ISOMT_OK)
        status = check_buffer(A, size, isomt_params_element_size(E->params));
    if (status == ISOMT_OK)
        status = release_shared(A, E->params, E->A, false);
    return scrubbed(zero_on_failure(status, A, size), SCRUB_CODING);
}

OWN_FRAME static void negate(limb *r, const limb *a, const isomt_params *params) {
    limbs_sub(r, params->p, a, params->limbs);
    limbs_reduce_once(r, r, params->p, params->limbs);
}

isomt_status isomt_csidh_twist(isomt_curve *out, const isomt_curve *E) {
    DIT_SCOPE;
    isomt_status status = out ? check_curve(E, out->params) : ISOMT_ERROR_ARGUMENT;
    if (status == ISOMT_OK && E->params->on_surface)
        status = ISOMT_ERROR_NO_TWIST;
    if (status == ISOMT_OK) {
        negate(out->A, E->A, E->params);
        out->valid = true, out->kind = ISOMT_KEY_PUBLIC, out->secret = E->secret;
    }
    return scrubbed(empty_on_failure(status, out), SCRUB_CODING);
}

bool has_points(const isomt_curve *E, const isomt_keyspace *keyspace) {
    bool has = E->kind == ISOMT_KEY_PUBLIC_U;
    for (size_t i = 0; has && i < E->params->degrees; i++)
        has = needs_degree(E->points_for, i) || !needs_degree(keyspace, i);
    return has;
}

isomt_status find_lacking_points(isomt_context *context, uint64_t *u, const isomt_curve *E,
                                 const isomt_keyspace *keyspace) {
    *u = 0;
    if (!is_dctidh(keyspace) || E->secret || has_points(E, keyspace))
        return ISOMT_OK;
    CALL_SCOPE(context);
    const isomt_status status = context_prepare_team(context);
    return status == ISOMT_OK
               ? status_of_engine(csidh_any_points_var(context->group, u, keyspace, E->A))
               : status;
}

isomt_status give_points(isomt_context *context, isomt_curve *E, const isomt_keyspace *keyspace) {
    uint64_t u;
    const isomt_status status = find_lacking_points(context, &u, E, keyspace);
    if (u != 0) {
        memset(EXTRA_OF(E), 0, plain_size(E->params));
        *EXTRA_OF(E) = u;
        E->kind = ISOMT_KEY_PUBLIC_U, E->points_for = keyspace;
    }
    return status;
}

/* For a curve that has been released. `extra` is zero. */
static isomt_status find_extra(isomt_context *context, limb *extra, const isomt_keyspace *keyspace,
                               isomt_key_kind kind, const limb *A) {
    CALL_SCOPE(context);
    const bool points = kind == ISOMT_KEY_PUBLIC_U;
    isomt_status status = (points ? context_prepare_team : context_prepare)(context);
    if (status == ISOMT_OK && !points)
        csidh_find_root(context->group, extra, A);
    if (status == ISOMT_OK && points)
        status = status_of_engine(csidh_find_points_var(context->group, extra, keyspace, A));
    return status == ISOMT_OK && points && *extra == 0 ? ISOMT_ERROR_POINTS_ORDER : status;
}

/* As check_public, for a key that is to serve a key space, which may be NULL. */
static isomt_status check_public_for(const isomt_context *context, const isomt_keyspace *keyspace,
                                     isomt_key_kind kind, const void *key, size_t size) {
    return context && keyspace && keyspace->params != context->params
               ? ISOMT_ERROR_OTHER_PARAMS
               : check_public(context, kind, key, size);
}

isomt_status isomt_csidh_encode_for(isomt_context *context, const isomt_keyspace *keyspace,
                                    isomt_key_kind kind, uint8_t *key, size_t key_size,
                                    const isomt_curve *E) {
    isomt_status status = check_public_for(context, keyspace, kind, key, key_size);
    if (status == ISOMT_OK)
        status = check_curve(E, context->params);
    if (status == ISOMT_OK)
        status = isomt_curve_encode(key, integer_size(E->params), E);
    if (status == ISOMT_OK && kind != ISOMT_KEY_PUBLIC) {
        const bool known = kind == ISOMT_KEY_PUBLIC_U ? has_points(E, keyspace) : E->kind == kind;
        limb *A = ON_STACK(2 * plain_size(E->params)), *extra = A + E->params->limbs;
        element_read_var(A, E->params, key);
        if (!known)
            status = find_extra(context, extra, keyspace, kind, A);
        if (status == ISOMT_OK)
            status = release_shared(key + integer_size(E->params), E->params,
                                    known ? EXTRA_OF(E) : extra, false);
    }
    return zero_on_failure(status, key, key_size);
}

isomt_status isomt_csidh_encode_as(isomt_context *context, isomt_key_kind kind, uint8_t *key,
                                   size_t key_size, const isomt_curve *E) {
    return isomt_csidh_encode_for(context, NULL, kind, key, key_size, E);
}

static isomt_status check_root(csidh *group, const isomt_curve *E) {
    static const isomt_status statuses[] = {
        [ROOT_VALID] = ISOMT_OK,
        [ROOT_NOT_A_ROOT] = ISOMT_ERROR_NOT_A_ROOT,
        [ROOT_IS_THE_OTHER] = ISOMT_ERROR_OTHER_ROOT,
    };
    return statuses[csidh_check_root_var(group, E->A, EXTRA_OF(E))];
}

static isomt_status validate(isomt_context *context, isomt_curve *E, const isomt_keyspace *keyspace,
                             isomt_key_kind kind, const uint8_t *key) {
    CALL_SCOPE(context);
    static const isomt_status statuses[] = {
        [CURVE_VALID] = ISOMT_OK,
        [CURVE_NOT_REDUCED] = ISOMT_ERROR_NOT_REDUCED,
        [CURVE_SINGULAR] = ISOMT_ERROR_SINGULAR,
        [CURVE_ORDINARY] = ISOMT_ERROR_ORDINARY,
        [CURVE_WRONG_ORBIT] = ISOMT_ERROR_WRONG_ORBIT,
        [CURVE_UNDECIDED] = ISOMT_ERROR_UNDECIDED,
    };
    const size_t size = integer_size(context->params);
    start_curve(E, context->params)->kind = kind;
    limbs_from_bytes(E->A, context->params->limbs, key, size);
    if (kind != ISOMT_KEY_PUBLIC && !element_read_var(EXTRA_OF(E), E->params, key + size))
        return ISOMT_ERROR_NOT_REDUCED;
    curve_verdict verdict;
    bool good = true;
    isomt_status status = context_prepare_team(context);
    E->points_for = keyspace;
    if (status == ISOMT_OK)
        status =
            status_of_engine(kind == ISOMT_KEY_PUBLIC_U
                                 ? csidh_validate_with_points_var(context->group, &verdict, &good,
                                                                  keyspace, E->A, EXTRA_OF(E))
                                 : csidh_validate_var(context->group, &verdict, E->A));
    if (status == ISOMT_OK)
        status = statuses[verdict];
    if (status == ISOMT_OK && !good)
        status = ISOMT_ERROR_POINTS_ORDER;
    return status == ISOMT_OK && kind == ISOMT_KEY_PUBLIC_2T ? check_root(context->group, E)
                                                             : status;
}

isomt_status isomt_csidh_validate_for(isomt_context *context, isomt_curve *E,
                                      const isomt_keyspace *keyspace, isomt_key_kind kind,
                                      const uint8_t *key, size_t key_size) {
    isomt_status status = context && E && E->params != context->params
                              ? ISOMT_ERROR_OTHER_PARAMS
                              : check_public_for(context, keyspace, kind, key, key_size);
    if (status == ISOMT_OK)
        status =
            validate(context, E ? E : ON_STACK(curve_size(context->params)), keyspace, kind, key);
    return empty_on_failure(status, E);
}

isomt_status isomt_csidh_validate_as(isomt_context *context, isomt_curve *E, isomt_key_kind kind,
                                     const uint8_t *key, size_t key_size) {
    return isomt_csidh_validate_for(context, E, NULL, kind, key, key_size);
}

isomt_status isomt_csidh_validate(isomt_context *context, isomt_curve *E, const uint8_t *A,
                                  size_t size) {
    return isomt_csidh_validate_as(context, E, ISOMT_KEY_PUBLIC, A, size);
}
