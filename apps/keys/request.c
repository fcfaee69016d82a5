#include "request.h"

#include <isomt/highctidh.h>
#include <stdio.h>

#include "key_files.h"
#include "key_hints.h"

static bool takes_peer(isomt_operation operation) {
    return operation != ISOMT_OPERATION_PUBLIC_KEY;
}

bool request_takes_secret(isomt_operation operation) {
    return operation != ISOMT_OPERATION_VALIDATE;
}

size_t request_key_count(isomt_operation operation) {
    return (size_t)request_takes_secret(operation) + takes_peer(operation);
}

/* B-SIKE's keys can be made public and validated, and nothing else here. */
static bool parse_keys(request *r, session *s, isomt_operation operation, key_input *inputs) {
    const bool alone = request_key_count(operation) == 1;
    bool parsed = true;
    if (request_takes_secret(operation)) {
        inputs->kind = ISOMT_KEY_SECRET;
        inputs->other = alone ? ISOMT_KEY_KEM_SECRET : ISOMT_KEY_SECRET;
        parsed = key_parse_with_hint(&r->why, &r->secret, s, inputs);
        key_input_destroy(inputs++);
    }
    if (!takes_peer(operation))
        return parsed;
    r->peer_input = *inputs;
    r->peer_input.kind = ISOMT_KEY_PUBLIC;
    r->peer_input.other = alone ? ISOMT_KEY_KEM_PUBLIC : ISOMT_KEY_PUBLIC;
    r->peer_input.after_secret = !alone;
    if (!parsed || !key_parse_with_hint(&r->why, &r->peer, s, &r->peer_input))
        return false;
    return alone || !has_sides(s) || r->peer.side != r->secret.side ||
           decline(&r->why, EXIT_REFUSED,
                   "%s: wrong side: both keys are side %s's, and the peer's must be the other's",
                   r->peer.source, side_name(r->peer.side));
}

/* Returns the operation that gives the result which the options ask for. */
static isomt_operation make_shared_result(request *r, const session *s, isomt_format format) {
    const bool raw = s->args.options[OPTION_RAW] || s->args.options[OPTION_DH];
    const size_t size = raw ? isomt_params_element_size(s->params) : ISOMT_SHARED_KEY_SIZE;
    r->result = (key){ISOMT_RAW_SHARED, .bytes = allocate(size, 1), .size = size};
    return !raw                          ? ISOMT_OPERATION_DERIVE
           : format == ISOMT_FORMAT_SIBC ? ISOMT_OPERATION_DERIVE_CURVE
                                         : ISOMT_OPERATION_DERIVE_RAW;
}

bool request_open(request *r, session *s, isomt_operation operation, key_input *inputs) {
    const isomt_format format = inputs->format;
    *r = (request){0};
    if (!parse_keys(r, s, operation, inputs))
        return false;
    if (operation == ISOMT_OPERATION_DERIVE) {
        operation = make_shared_result(r, s, format);
    } else if (operation != ISOMT_OPERATION_VALIDATE) {
        const isomt_key_kind kind =
            r->secret.kind == ISOMT_KEY_SECRET ? public_kind_in(s, format) : ISOMT_KEY_KEM_PUBLIC;
        if (format != ISOMT_FORMAT_ISOMT && !format_has_kind(&r->why, s, format, kind))
            return false;
        r->result = key_create(s, kind, r->secret.side);
    }
    r->call = (isomt_request){
        .operation = operation == ISOMT_OPERATION_VALIDATE && s->args.options[OPTION_AS_PEER]
                         ? ISOMT_OPERATION_VALIDATE_PEER
                         : operation,
        .params = s->params,
        .keyspace = s->keyspace,
        .side = request_takes_secret(operation) ? r->secret.side : r->peer.side,
        .secret = r->secret.bytes,
        .secret_size = r->secret.size,
        .peer_kind = r->peer.kind,
        .peer = r->peer.bytes,
        .peer_size = r->peer.size,
        .output_kind = r->result.kind,
        .output = r->result.bytes,
        .output_size = r->result.size,
    };
    return true;
}

bool request_succeeded(request *r, const session *s, isomt_status status) {
    if (keys_accepted(&r->why, s, status, r->secret.source, r->peer.source))
        return true;
    if (status == ISOMT_ERROR_POINTS_ORDER && r->peer.bytes)
        add_keyspace_hint(&r->why, s, &r->peer);
    else if (r->peer.bytes && status != ISOMT_ERROR_START_CURVE && status != ISOMT_ERROR_OTHER_SIDE)
        add_format_hint(&r->why, s, &r->peer_input);
    return false;
}

void request_print(request *r, const session *s) {
    static bool warned;
    if (r->call.operation == ISOMT_OPERATION_BLIND && !warned) {
        warning("a blinded key holds the shared secret of these two keys; publish it only if "
                "the secret key serves for blinding alone, and never for derive");
        warned = true;
    }
    const bool dh = r->call.operation == ISOMT_OPERATION_DERIVE_RAW && s->args.options[OPTION_DH];
    if (dh)
        check(isomt_highctidh_dh(r->result.bytes, r->result.size, s->params, r->result.bytes,
                                 r->result.size),
              NULL);
    if (!r->result.bytes)
        puts("valid");
    else if (r->call.operation == ISOMT_OPERATION_DERIVE || dh)
        print_secret(r->result.bytes, r->result.size);
    else
        key_emit(s, &r->result, NULL);
}

void request_from_operands(request *r, session *s, isomt_operation what, option_id format) {
    key_input inputs[MAX_REQUEST_KEYS];
    for (size_t i = 0; i < request_key_count(what); i++)
        inputs[i] = key_input_read(s, i, format, request_takes_secret(what) && i == 0);
    if (!request_open(r, s, what, inputs))
        fail_with(&r->why);
    s->only_side = r->call.side;
    s->one_request = true;
    /* One validation of a small CSIDH curve is over before a team could start. */
    const bool brief = s->threads == ISOMT_THREADS_AUTO && !has_sides(s) &&
                       !request_takes_secret(what) && isomt_params_bits(s->params) <= 512;
    isomt_context *context = session_context_with_progress(s, !brief);
    isomt_batch *batch;
    check(isomt_batch_create(&batch, context), NULL);
    check(isomt_batch_run(batch, &r->call, 1), NULL);
    isomt_batch_destroy(batch);
    if (!request_succeeded(r, s, r->call.status))
        fail_with(&r->why);
}

void request_close(request *r) {
    key_destroy(&r->secret);
    key_destroy(&r->peer);
    key_destroy(&r->result);
    key_input_destroy(&r->peer_input);
}
