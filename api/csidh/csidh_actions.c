/* The group action, for each kind of exponents. */
#include <stdlib.h>

#include "csidh_curves.h"

_Static_assert((int)ISOMT_MAX_ACTIONS <= (int)MAX_TASKS, "each is a task");

isomt_status check_secret(const isomt_context *context, const isomt_keyspace *keyspace,
                          const void *secret, size_t count) {
    if (!context || !keyspace)
        return ISOMT_ERROR_ARGUMENT;
    if (keyspace->params != context->params)
        return ISOMT_ERROR_OTHER_PARAMS;
    return check_buffer(secret, count, context->params->degrees);
}

/* The same, where there is no key space. */
static isomt_status check_exponents(const isomt_context *context, const int32_t *exponents,
                                    size_t count) {
    return !context                 ? ISOMT_ERROR_ARGUMENT
           : context->params->sides ? ISOMT_ERROR_OTHER_FAMILY
                                    : check_buffer(exponents, count, context->params->degrees);
}

OWN_FRAME static isomt_status check_range(const csidh_request *request, size_t count) {
    const int64_t bound = request->bound;
    ct_mask inside =
        request->keyspace ? keyspace_contains(request->keyspace, request->exponents) : CT_TRUE;
    for (size_t i = 0; !request->keyspace && i < count; i++)
        inside &= ct_in_range(request->exponents[i], -bound, bound);
    /* One bit for the whole key: the caller is told whether it was refused, and no more. */
    return ct_declassify_mask(inside) ? ISOMT_OK
           : request->keyspace        ? ISOMT_ERROR_OUTSIDE_KEYSPACE
                                      : ISOMT_ERROR_EXPONENT_RANGE;
}

static void start_from(csidh_request *request, const isomt_curve *E) {
    request->A = E->A;
    request->root = E->kind == ISOMT_KEY_PUBLIC_2T ? EXTRA_OF(E) : NULL;
    request->u = has_points(E, request->keyspace) ? EXTRA_OF(E) : NULL;
}

isomt_status move_curve(isomt_context *context, isomt_curve *E, csidh_request request) {
    CALL_SCOPE(context);
    isomt_status status = check_range(&request, context->params->degrees);
    if (status == ISOMT_OK)
        status = context_prepare_team(context);
    if (status == ISOMT_OK)
        status = give_points(context, E, request.keyspace);
    if (status != ISOMT_OK)
        return status;
    start_from(&request, E);
    E->secret |= !request.public_exponents;
    request.random = context->random;
    E->kind = request.final_root && context->codomain == ISOMT_CODOMAIN_TWO_TORSION
                  ? ISOMT_KEY_PUBLIC_2T
                  : ISOMT_KEY_PUBLIC;
    return status_of_engine(csidh_act(context->group, E->A, &request));
}

static isomt_status check_curves(const isomt_context *context, const isomt_curve *out,
                                 const isomt_curve *E) {
    return !out                             ? ISOMT_ERROR_ARGUMENT
           : out->params != context->params ? ISOMT_ERROR_OTHER_PARAMS
                                            : check_curve(E, context->params);
}

/* `status` is how the check of the exponents went. */
static isomt_status act(isomt_context *context, isomt_curve *out, csidh_request request,
                        const isomt_curve *E, isomt_status status) {
    if (status == ISOMT_OK)
        status = check_curves(context, out, E);
    if (status == ISOMT_OK)
        status = move_curve(context, memmove(out, E, curve_size(E->params)), request);
    return scrubbed(empty_on_failure(out ? status : ISOMT_ERROR_ARGUMENT, out), SCRUB_ARITHMETIC);
}

isomt_status isomt_csidh_action(isomt_context *context, isomt_curve *out,
                                const isomt_keyspace *keyspace, const int32_t *exponents,
                                size_t count, const isomt_curve *E) {
    DIT_SCOPE;
    return act(context, out, (csidh_request){.keyspace = keyspace, .exponents = exponents}, E,
               check_secret(context, keyspace, exponents, count));
}

isomt_status isomt_csidh_action_bounded(isomt_context *context, isomt_curve *out, uint32_t bound,
                                        const int32_t *exponents, size_t count,
                                        const isomt_curve *E) {
    DIT_SCOPE;
    return act(context, out, (csidh_request){.bound = bound, .exponents = exponents}, E,
               bound > ISOMT_MAX_EXPONENT ? ISOMT_ERROR_ARGUMENT
                                          : check_exponents(context, exponents, count));
}

isomt_status isomt_csidh_action_vartime(isomt_context *context, isomt_curve *out,
                                        const int32_t *exponents, size_t count,
                                        const isomt_curve *E) {
    DIT_SCOPE;
    const csidh_request request = {
        .bound = ISOMT_MAX_EXPONENT, .public_exponents = true, .exponents = exponents};
    return act(context, out, request, E, check_exponents(context, exponents, count));
}

typedef struct action_list {
    csidh_request *requests;
    seeded_stream *streams;
    limb *results;
    limb *inputs; /* dCTIDH: room for each curve's u */
} action_list;

/* A run of actions on one curve searches once. */
static isomt_status find_inputs(isomt_context *context, const action_list *list,
                                const isomt_curve *const *curves, size_t actions) {
    isomt_status status = ISOMT_OK;
    uint64_t u = 0;
    for (size_t i = 0; status == ISOMT_OK && i < actions; i++) {
        limb *input = list->inputs + i * context->params->limbs;
        if (i == 0 || curves[i] != curves[i - 1])
            status = find_lacking_points(context, &u, curves[i], list->requests[i].keyspace);
        *input = u;
        if (u != 0)
            list->requests[i].u = input;
    }
    return status;
}

/* The context's source is for the calling thread only, so each action gets a stream from it. */
static isomt_status act_many(isomt_context *context, const action_list *list, csidh_request first,
                             const isomt_curve *const *curves, size_t actions) {
    CALL_SCOPE(context);
    const size_t count = context->params->degrees;
    if (!list->requests || !list->streams || !list->results || !list->inputs)
        return ISOMT_ERROR_MEMORY;
    isomt_status status = context_prepare_team(context);
    for (size_t i = 0; status == ISOMT_OK && i < actions; i++) {
        seeded_stream *stream = &list->streams[i];
        list->requests[i] = first;
        list->requests[i].exponents += i * count;
        list->requests[i].random = (random_source){entropy_from_seed, stream};
        start_from(&list->requests[i], curves[i]);
        status = is_cancelled(&context->host->cancel) ? ISOMT_ERROR_CANCELLED
                                                      : check_range(&list->requests[i], count);
        if (status == ISOMT_OK)
            status =
                status_of_draw(random_bytes(&context->random, stream->key, sizeof stream->key));
    }
    if (status == ISOMT_OK && is_dctidh(first.keyspace))
        status = find_inputs(context, list, curves, actions);
    if (status != ISOMT_OK)
        return status;
    return status_of_engine(csidh_act_many(context->group, list->results, list->requests, actions));
}

/* `first` is the first action's request, and `status` is how the check of the exponents went. */
static isomt_status many_actions(isomt_context *context, isomt_curve *const *results,
                                 csidh_request first, const isomt_curve *const *curves,
                                 size_t actions, isomt_status status) {
    if (!results || actions > ISOMT_MAX_ACTIONS)
        return ISOMT_ERROR_ARGUMENT;
    const size_t size = context ? plain_size(context->params) : 1;
    const action_list list = {calloc(actions + 1, sizeof *list.requests),
                              calloc(actions + 1, sizeof *list.streams), calloc(actions + 1, size),
                              calloc(is_dctidh(first.keyspace) ? actions + 1 : 1, size)};
    status = curves ? status : ISOMT_ERROR_ARGUMENT;
    bool secret = !first.public_exponents;
    for (size_t i = 0; status == ISOMT_OK && i < actions; i++) {
        status = check_curves(context, results[i], curves[i]);
        secret |= status == ISOMT_OK && curves[i]->secret;
    }
    if (status == ISOMT_OK)
        status = act_many(context, &list, first, curves, actions);
    for (size_t i = 0; i < actions; i++) {
        if (empty_on_failure(status, results[i]) != ISOMT_OK || !context || !results[i])
            continue;
        start_curve(results[i], context->params)->secret = secret;
        memcpy(results[i]->A, list.results + i * context->params->limbs, size);
    }
    isomt_wipe(list.streams, actions * sizeof *list.streams);
    isomt_wipe(list.results, actions * size);
    free(list.requests);
    free(list.streams);
    free(list.results);
    free(list.inputs);
    return scrubbed(status, SCRUB_ARITHMETIC);
}

isomt_status isomt_csidh_action_many(isomt_context *context, isomt_curve *const *results,
                                     const isomt_keyspace *keyspace, const int32_t *exponents,
                                     size_t count, const isomt_curve *const *curves,
                                     size_t actions) {
    DIT_SCOPE;
    return many_actions(context, results,
                        (csidh_request){.keyspace = keyspace, .exponents = exponents}, curves,
                        actions, check_secret(context, keyspace, exponents, count));
}

isomt_status isomt_csidh_action_bounded_many(isomt_context *context, isomt_curve *const *results,
                                             uint32_t bound, const int32_t *exponents, size_t count,
                                             const isomt_curve *const *curves, size_t actions) {
    DIT_SCOPE;
    return many_actions(context, results, (csidh_request){.bound = bound, .exponents = exponents},
                        curves, actions,
                        bound > ISOMT_MAX_EXPONENT ? ISOMT_ERROR_ARGUMENT
                                                   : check_exponents(context, exponents, count));
}

isomt_status isomt_csidh_action_vartime_many(isomt_context *context, isomt_curve *const *results,
                                             const int32_t *exponents, size_t count,
                                             const isomt_curve *const *curves, size_t actions) {
    DIT_SCOPE;
    const csidh_request first = {
        .bound = ISOMT_MAX_EXPONENT, .public_exponents = true, .exponents = exponents};
    return many_actions(context, results, first, curves, actions,
                        check_exponents(context, exponents, count));
}
