#include "csidh_commands.h"

#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "key_files.h"
#include "numbers.h"
#include "report.h"

void command_genkey(session *s) {
    key secret = key_create(s, ISOMT_KEY_SECRET);
    check(isomt_csidh_generate(session_context(s, false), secret.bytes, secret.size, s->keyspace),
          NULL);
    key_emit(s, &secret, ISOMT_KEY_SECRET);
    key_destroy(&secret);
}

static void check_exponents(const session *s, isomt_status status, const char *source) {
    if (status == ISOMT_ERROR_OUTSIDE_KEYSPACE)
        fail(EXIT_REFUSED, "%s: %s %s; \"%s params --json\" lists its bounds", source,
             isomt_strerror(status), isomt_keyspace_name(s->keyspace), s->self->name);
}

void command_pubkey(session *s) {
    key secret = key_load(s, 0, ISOMT_KEY_SECRET), public = key_create(s, ISOMT_KEY_PUBLIC);
    isomt_status status =
        isomt_csidh_public_key(session_context(s, true), public.bytes, public.size, s->keyspace,
                               secret.bytes, secret.size);
    check_exponents(s, status, secret.source);
    check(status, NULL);
    key_emit(s, &public, ISOMT_KEY_PUBLIC);
    key_destroy(&secret);
    key_destroy(&public);
}

void command_derive(session *s) {
    if (strcmp(s->args.operands[0], "-") == 0 && strcmp(s->args.operands[1], "-") == 0)
        fail(EXIT_USAGE, "only one of SECRET and PUBLIC can come from standard input");
    const bool raw = s->args.options[OPTION_RAW] != NULL;
    key secret = key_load(s, 0, ISOMT_KEY_SECRET), peer = key_load(s, 1, ISOMT_KEY_PUBLIC);
    key shared = {.size = raw ? peer.size : ISOMT_SHARED_KEY_SIZE};
    shared.bytes = allocate(shared.size, 1);
    isomt_status status = (raw ? isomt_csidh_derive_raw : isomt_csidh_derive)(
        session_context(s, true), shared.bytes, shared.size, s->keyspace, secret.bytes, secret.size,
        peer.bytes, peer.size);
    check_exponents(s, status, secret.source);
    check(status, peer.source);
    print_hex(shared.bytes, shared.size);
    key_destroy(&secret);
    key_destroy(&peer);
    key_destroy(&shared);
}

void command_validate(session *s) {
    key public = key_load(s, 0, ISOMT_KEY_PUBLIC);
    check(isomt_csidh_validate(session_context(s, false), NULL, public.bytes, public.size),
          public.source);
    report_text(s, "valid\n");
    report_finish(s, json_pack("{sb}", "valid", true));
    key_destroy(&public);
}

/* Prints a line, and returns the same for JSON. */
static json_t *report_element(const session *s, const uint8_t *bytes, bool infinite) {
    char *text = format_element(bytes, isomt_params_element_size(s->params));
    report_text(s, "%s\n", infinite ? "inf" : text);
    json_t *value = json_string(infinite ? "inf" : text);
    free(text);
    return value;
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
        parse_element("--curve", s->args.options[OPTION_CURVE], A, size);
        check(isomt_csidh_validate(context, curve, A, size), "--curve");
    }
    isomt_status status = isomt_csidh_action(context, curve, s->keyspace, exponents, count, curve);
    check_exponents(s, status, "--exponents");
    check(status, NULL);
    check(isomt_curve_encode(A, size, curve), NULL);
    report_finish(s, json_pack("{so}", "A", report_element(s, A, false)));
    isomt_curve_destroy(curve);
    isomt_wipe(exponents, degrees * sizeof *exponents);
    free(exponents);
    free(A);
}

void command_isogeny(session *s) {
    const size_t size = isomt_params_element_size(s->params), count = s->args.push_count;
    if (count > ISOMT_MAX_PUSHED)
        fail(EXIT_USAGE, "--push may be given at most %d times", ISOMT_MAX_PUSHED);
    const uint32_t degree =
        parse_count("--degree", s->args.options[OPTION_DEGREE], 3, ISOMT_DEGREE_LIMIT - 1);
    uint8_t *A = allocate(count + 2, size), *kernel = A + size, *points = kernel + size;
    uint8_t *infinite = allocate(count, 1);
    parse_element("--curve", s->args.options[OPTION_CURVE], A, size);
    parse_element("--kernel", s->args.options[OPTION_KERNEL], kernel, size);
    for (size_t i = 0; i < count; i++)
        parse_element("--push", s->args.pushes[i], points + i * size, size);

    isomt_status status = isomt_isogeny(session_context(s, true), A, points, infinite, A, kernel,
                                        degree, points, count, size);
    check(status, status == ISOMT_ERROR_NOT_REDUCED ? "--curve, --kernel or --push" : NULL);
    json_t *body = json_object(), *images = json_array();
    put(body, "A", report_element(s, A, false));
    for (size_t i = 0; i < count; i++)
        append(images, report_element(s, points + i * size, infinite[i]));
    put(body, "images", images);
    report_finish(s, body);
    free(A);
    free(infinite);
}
