/* A block's two boundary lines are public. Every search goes by marks that are no base64 digit, so
 * that it learns nothing of the key between them. */
#include "pem.h"

#include "base64.h"
#include "buffers.h"
#include "highctidh_sizes.h"

enum { LINE_BYTES = 48 /* in 64 columns */, BOUNDARY_SIZE = 96 };

static const char DASHES[] = "-----", BEGIN[] = "-----BEGIN ", END[] = "-----END ";

static char *append(char *text, const char *word) {
    return (char *)memcpy(text, word, strlen(word) + 1) + strlen(word);
}

/* What follows BEGIN or END. Returns false if the type has no label. */
static bool write_label(char text[BOUNDARY_SIZE], const isomt_key_type *type,
                        isomt_pem_label label) {
    const char *size = highctidh_size_of(type->params, type->keyspace);
    if (!size) /* a public key's type may carry any key space */
        size = highctidh_size_of(type->params, NULL);
    if (!size || type->format != ISOMT_FORMAT_HIGHCTIDH ||
        (type->kind != ISOMT_KEY_SECRET && type->kind != ISOMT_KEY_PUBLIC))
        return false;
    text = append(append(text, label == ISOMT_PEM_HPQC ? "CTIDH" : "CTIDH-"), size);
    append(append(text, type->kind == ISOMT_KEY_SECRET ? " PRIVATE KEY" : " PUBLIC KEY"), DASHES);
    return true;
}

/* ---- Reading ---- */

static void skip_line(reader *r) {
    while (!ends_line(peek_unit(r)))
        take_unit(r);
}

/* Moves to the next line that starts with a dash. */
static bool find_boundary(reader *r) {
    while (skip_to_content(r) && !is_mark(peek_unit(r), '-'))
        skip_line(r);
    return r->at < r->size;
}

/* In upper case, without spaces at its end, and cut short if it is too long for any label. */
static void take_boundary(char line[BOUNDARY_SIZE], reader *r) {
    size_t length = 0;
    for (size_t at = 0; !ends_line(peek_unit(r)); at++) {
        const uint32_t unit = take_unit(r);
        if (at + 1 >= BOUNDARY_SIZE)
            continue;
        line[at] = (char)(unit >= 'a' && unit <= 'z' ? unit - 'a' + 'A'
                          : unit > 0 && unit < 0x80  ? unit
                                                     : '?');
        length = is_space(unit) ? length : at + 1;
    }
    line[length] = '\0';
}

static bool starts_with(const char *line, const char *word) {
    return strncmp(line, word, strlen(word)) == 0;
}

static isomt_status find_type(isomt_key_type *type, const char *label) {
    char known[BOUNDARY_SIZE];
    *type = (isomt_key_type){.format = ISOMT_FORMAT_HIGHCTIDH};
    for (size_t i = 0; highctidh_size_at(type, i / 4); i++) {
        type->kind = i % 2 ? ISOMT_KEY_PUBLIC : ISOMT_KEY_SECRET;
        if (write_label(known, type, i / 2 % 2 ? ISOMT_PEM_HPQC : ISOMT_PEM_HIGHCTIDH) &&
            strcmp(label, known) == 0)
            return ISOMT_OK;
    }
    return ISOMT_ERROR_PEM_LABEL;
}

static isomt_status open_block(reader *body, isomt_key_type *type) {
    char first[BOUNDARY_SIZE], last[BOUNDARY_SIZE];
    reader r = *body;
    do {
        if (!find_boundary(&r))
            return ISOMT_ERROR_KEY_MISSING;
        take_boundary(first, &r);
    } while (!starts_with(first, BEGIN));
    const char *label = first + strlen(BEGIN);
    const isomt_status status = find_type(type, label);
    if (status != ISOMT_OK)
        return status;
    body->at = r.at;
    find_boundary(&r);
    body->size = r.at;
    take_boundary(last, &r);
    return starts_with(last, END) && strcmp(last + strlen(END), label) == 0 ? ISOMT_OK
                                                                            : ISOMT_ERROR_PEM_END;
}

isomt_status pem_open_body(reader *r, const isomt_key_type *type) {
    isomt_key_type found;
    const isomt_status status = open_block(r, &found);
    if (status != ISOMT_OK)
        return status;
    if (found.kind != type->kind)
        return ISOMT_ERROR_KEY_KIND;
    const bool same_size =
        strcmp(found.params->name, type->params->name) == 0 &&
        (type->kind != ISOMT_KEY_SECRET || highctidh_size_of(found.params, found.keyspace) ==
                                               highctidh_size_of(type->params, type->keyspace));
    return same_size ? ISOMT_OK : ISOMT_ERROR_PEM_SIZE;
}

isomt_status isomt_pem_read_type(isomt_key_type *type, const void *text, size_t text_size) {
    DIT_SCOPE;
    reader r;
    isomt_status status = type ? open_key_text(&r, text, text_size) : ISOMT_ERROR_ARGUMENT;
    if (status == ISOMT_OK)
        status = open_block(&r, type);
    return scrubbed(zero_on_failure(status, type, sizeof *type), SCRUB_CODING);
}

/* ---- Writing ---- */

static isomt_status check_label(char text[BOUNDARY_SIZE], const isomt_key_type *type,
                                isomt_pem_label label) {
    if (!type || !type->params || (unsigned)label > ISOMT_PEM_HPQC)
        return ISOMT_ERROR_ARGUMENT;
    return write_label(text, type, label) ? ISOMT_OK : ISOMT_ERROR_NOT_IN_FORMAT;
}

size_t isomt_pem_size(const isomt_key_type *type, isomt_pem_label label) {
    char words[BOUNDARY_SIZE];
    if (check_label(words, type, label) != ISOMT_OK)
        return 0;
    const size_t size = isomt_format_size(type), lines = 2 + (size + LINE_BYTES - 1) / LINE_BYTES;
    return strlen(BEGIN) + strlen(END) + 2 * strlen(words) + base64_length(size) + lines + 1;
}

isomt_status isomt_pem_write(char *text, size_t capacity, const isomt_key_type *type,
                             isomt_pem_label label, const uint8_t *foreign, size_t foreign_size) {
    DIT_SCOPE;
    char words[BOUNDARY_SIZE];
    isomt_wipe(text, capacity);
    isomt_status status = text ? check_label(words, type, label) : ISOMT_ERROR_ARGUMENT;
    if (status == ISOMT_OK)
        status = check_buffer(foreign, foreign_size, isomt_format_size(type));
    if (status != ISOMT_OK)
        return status;
    if (capacity < isomt_pem_size(type, label))
        return ISOMT_ERROR_LENGTH;
    text = append(append(append(text, BEGIN), words), "\n");
    for (size_t done = 0; done < foreign_size; done += LINE_BYTES) {
        const size_t size = MIN(foreign_size - done, (size_t)LINE_BYTES);
        write_base64(text, foreign + done, size);
        text = append(text + base64_length(size), "\n");
    }
    append(append(append(text, END), words), "\n");
    return scrubbed(ISOMT_OK, SCRUB_CODING);
}
