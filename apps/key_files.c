#include "key_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fail.h"
#include "files.h"
#include "scheme.h"

key key_create(const session *s, isomt_key_kind kind, isomt_side side) {
    const size_t size = isomt_key_size(s->params, kind);
    return (key){kind, side, NULL, allocate(size, 1), size};
}

static bool is_secret(isomt_key_kind kind) {
    return kind == ISOMT_KEY_SECRET || kind == ISOMT_KEY_KEM_SECRET;
}

void key_destroy(key *k) {
    isomt_wipe(k->bytes, k->size);
    free(k->bytes);
}

/* A file of that name wins. */
static bool is_key_line(const char *operand) {
    const char *colon = strchr(operand, ':');
    return colon && strchr(colon + 1, ':') && !strchr(operand, '/') && access(operand, F_OK) != 0;
}

static void adopt_set(session *s, const isomt_key_label *label, const char *source, bool first) {
    const char *expected = isomt_params_name(s->params);
    const bool fixed = !first || s->args.options[OPTION_PARAMS];
    if (fixed && strcmp(label->params, expected) != 0)
        fail(EXIT_REFUSED, "%s: wrong parameter set: the key is for %s, but %s is for %s", source,
             label->params, first ? "--params" : "the secret key", expected);
    if (fixed)
        return;
    if (isomt_params_find(&s->params, label->params) != ISOMT_OK)
        fail(EXIT_REFUSED,
             "%s: wrong parameter set: the key is for %s, which is not built in; give its file "
             "with --params",
             source, label->params);
    if (isomt_params_family(s->params) != s->self->scheme->family)
        fail(EXIT_REFUSED, "%s: wrong parameter set: the key is for %s, which %s does not have",
             source, label->params, s->self->name);
}

static void adopt_keyspace(session *s, const isomt_key_label *label, const char *source) {
    const char *expected = s->keyspace_asked;
    if (label->kind != ISOMT_KEY_SECRET) {
        check(label->variant[0] ? ISOMT_ERROR_KEY_LABEL : ISOMT_OK, source);
        return;
    }
    if (expected && strcmp(label->variant, expected) != 0)
        fail(EXIT_REFUSED, "%s: wrong key space: the key is in %s, but %s says %s", source,
             label->variant, s->args.options[OPTION_KEYSPACE] ? "--keyspace" : "--params",
             expected);
    if (isomt_keyspace_find(&s->keyspace, s->params, label->variant) != ISOMT_OK)
        fail(EXIT_REFUSED,
             "%s: unknown key space: %s has no key space %s; give the file that holds it with "
             "--params",
             source, label->params, label->variant);
}

/* B-SIKE's static key is side b's. */
static isomt_side side_of(const session *s, const isomt_key_label *label, const char *source,
                          bool first) {
    const bool kem = label->kind > ISOMT_KEY_PUBLIC;
    const isomt_side side = kem || label->variant[0] == 'b' ? ISOMT_SIDE_B : ISOMT_SIDE_A;
    if (!kem && strcmp(label->variant, side_name(side)) != 0)
        fail(EXIT_REFUSED, "%s: wrong side: a B-SIDH key line says a or b before its digits",
             source);
    if (first && s->args.options[OPTION_SIDE] && side != s->side)
        fail(EXIT_REFUSED, "%s: wrong side: the key is side %s's, but --side says %s", source,
             side_name(side), side_name(s->side));
    return side;
}

key key_load(session *s, size_t operand, isomt_key_kind kind, isomt_key_kind other) {
    const char *name = s->args.operands[operand];
    const bool given_inline = is_key_line(name);
    if (given_inline && is_secret(kind))
        fail(EXIT_REFUSED, "SECRET must be a path, or - for standard input, and not a key line: "
                           "other users can see a command's arguments");
    const char *source = given_inline ? "the key on the command line" : source_name(name);
    char *buffer = allocate(ISOMT_MAX_KEY_TEXT + 1, 1);
    const char *text = given_inline ? name : buffer;
    size_t size = given_inline ? strlen(name) : read_source(name, buffer, ISOMT_MAX_KEY_TEXT + 1);

    isomt_key_label label;
    check(isomt_key_read_label(&label, text, size), source);
    adopt_set(s, &label, source, operand == 0);
    const bool longer = kind == ISOMT_KEY_PUBLIC &&
                        (label.kind == ISOMT_KEY_PUBLIC_2T || label.kind == ISOMT_KEY_PUBLIC_U);
    if (isomt_key_size(s->params, label.kind) == 0)
        fail(EXIT_REFUSED, "%s: wrong kind: %s has no %s keys", source, label.params,
             isomt_key_kind_name(label.kind));
    if (label.kind != kind && label.kind != other && !longer)
        fail(EXIT_REFUSED, "%s: wrong kind: it is a %s key, where a %s key is needed", source,
             isomt_key_kind_name(label.kind), isomt_key_kind_name(kind));
    if (!has_sides(s))
        adopt_keyspace(s, &label, source);

    key k = key_create(s, label.kind,
                       has_sides(s) ? side_of(s, &label, source, operand == 0) : s->side);
    k.source = source;
    isomt_status status = isomt_key_read(k.bytes, k.size, text, size);
    if (status == ISOMT_ERROR_LENGTH)
        fail(EXIT_REFUSED, "%s: wrong length: a %s %s key has %zu hex digits", source, label.params,
             isomt_key_kind_name(k.kind), 2 * k.size);
    check(status, source);
    isomt_wipe(buffer, given_inline ? 0 : size);
    free(buffer);
    return k;
}

void key_emit(const session *s, const key *k, const char *path) {
    isomt_key_label label = {.kind = k->kind};
    snprintf(label.params, sizeof label.params, "%s", isomt_params_name(s->params));
    if (k->kind == ISOMT_KEY_SECRET || (k->kind == ISOMT_KEY_PUBLIC && has_sides(s)))
        snprintf(label.variant, sizeof label.variant, "%s",
                 has_sides(s) ? side_name(k->side) : isomt_keyspace_name(s->keyspace));
    const size_t size = isomt_key_line_size(&label, k->size);
    char *line = allocate(size, 1);
    check(isomt_key_write(line, size, &label, k->bytes, k->size), NULL);
    line[size - 1] = '\n';

    if (path && strcmp(path, "-") != 0)
        write_private_file(path, line, size, s->args.options[OPTION_FORCE] != NULL);
    else
        fwrite(line, 1, size, stdout);
    isomt_wipe(line, size);
    free(line);
}

void print_secret(uint8_t *bytes, size_t size) {
    char *line = allocate(2 * size + 1, 1);
    isomt_hex(line, bytes, size);
    line[2 * size] = '\n';
    fwrite(line, 1, 2 * size + 1, stdout);
    isomt_wipe(line, 2 * size);
    isomt_wipe(bytes, size);
    free(line);
}
