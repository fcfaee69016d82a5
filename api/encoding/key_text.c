/* Key lines. The label and what surrounds the line are public. The digits are taken by their
 * expected number, not by looking for their end, so nothing branches on them. */
#include <isomt/isomt.h>

#include <stdio.h>

#include "buffers.h"
#include "text_reader.h"

static bool is_name_character(uint32_t unit) {
    return (unit >= 'a' && unit <= 'z') || (unit >= '0' && unit <= '9') || unit == '-';
}

/* A name and the colon after it. */
static bool read_name(reader *r, char name[ISOMT_NAME_SIZE]) {
    for (size_t length = 0; length < ISOMT_NAME_SIZE; length++) {
        uint32_t unit = take_unit(r);
        if (unit == ':') {
            name[length] = '\0';
            return length > 0;
        }
        unit += unit >= 'A' && unit <= 'Z' ? 'a' - 'A' : 0;
        if (!is_name_character(unit))
            break;
        name[length] = (char)unit;
    }
    return false;
}

const char *isomt_key_kind_name(isomt_key_kind kind) {
    static const char *const names[] = {NULL,         "secret",         "public",    "kem-secret",
                                        "kem-public", "kem-ciphertext", "public-2t", "public-u"};
    return (size_t)kind < sizeof names / sizeof *names ? names[kind] : NULL;
}

/* Leaves the reader at the first digit. */
static isomt_status read_label(reader *r, isomt_key_label *label, const void *text, size_t size) {
    char kind[ISOMT_NAME_SIZE];
    const isomt_status status = open_key_text(r, text, size);
    if (status != ISOMT_OK)
        return status;
    if (!read_name(r, label->params) || !read_name(r, kind))
        return ISOMT_ERROR_KEY_LABEL;
    label->kind = ISOMT_KEY_SECRET;
    while (strcmp(kind, isomt_key_kind_name(label->kind)) != 0)
        if (!isomt_key_kind_name(++label->kind))
            return ISOMT_ERROR_KEY_KIND;
    if (label->kind == ISOMT_KEY_SECRET && !read_name(r, label->variant))
        return ISOMT_ERROR_KEY_LABEL;
    /* A public key may name its side. Its digits are no secret, so they can be tried as a name. */
    reader ahead = *r;
    if (label->kind == ISOMT_KEY_PUBLIC && read_name(&ahead, kind)) {
        memcpy(label->variant, kind, strlen(kind) + 1);
        *r = ahead;
    }
    return ISOMT_OK;
}

isomt_status isomt_key_read_label(isomt_key_label *label, const void *text, size_t text_size) {
    DIT_SCOPE;
    if (!label)
        return ISOMT_ERROR_ARGUMENT;
    reader r;
    isomt_wipe(label, sizeof *label);
    isomt_status status = read_label(&r, label, text, text_size);
    if (status != ISOMT_OK)
        isomt_wipe(label, sizeof *label);
    return status;
}

/* Why digits that are already refused are wrong. Learns only which characters are digits. */
static isomt_status fault_in_digits(reader r) {
    for (ct_mask digit = CT_TRUE;; take_unit(&r)) {
        hex_digit_value(peek_unit(&r), &digit);
        if (!digit)
            break;
    }
    while (is_space(peek_unit(&r)))
        take_unit(&r);
    return ends_line(peek_unit(&r)) ? ISOMT_ERROR_LENGTH : ISOMT_ERROR_KEY_DIGIT;
}

OWN_FRAME static isomt_status read_digits(reader r, uint8_t *key, size_t size) {
    const reader start = r;
    ct_mask valid = CT_TRUE;
    for (size_t i = 0; i < size; i++) {
        uint8_t high = hex_digit_value(take_unit(&r), &valid);
        key[i] = (uint8_t)(high << 4 | hex_digit_value(take_unit(&r), &valid));
    }
    /* One bit for the whole key: whether it is well formed. */
    bool well_formed = ct_declassify_mask(valid);
    while (well_formed && is_space(peek_unit(&r)))
        take_unit(&r);
    if (!well_formed || !ends_line(peek_unit(&r)))
        return fault_in_digits(start);
    return skip_to_content(&r) ? ISOMT_ERROR_KEY_EXTRA : ISOMT_OK;
}

isomt_status isomt_key_read(uint8_t *key, size_t key_size, const void *text, size_t text_size) {
    DIT_SCOPE;
    reader r;
    isomt_key_label label;
    isomt_status status = key ? read_label(&r, &label, text, text_size) : ISOMT_ERROR_ARGUMENT;
    if (status == ISOMT_OK)
        status = read_digits(r, key, key_size);
    if (status != ISOMT_OK)
        isomt_wipe(key, key_size);
    return scrubbed(status, SCRUB_CODING);
}

void isomt_hex(char *digits, const uint8_t *bytes, size_t size) {
    DIT_SCOPE;
    for (size_t i = 0; i < 2 * size; i++) {
        uint64_t value = bytes[i / 2] >> (i % 2 ? 0 : 4) & 15;
        digits[i] = (char)(value + ct_select(ct_in_range((int64_t)value, 0, 9), '0', 'a' - 10));
    }
    digits[2 * size] = '\0';
    scrub_thread(SCRUB_CODING);
}

static bool is_name(const char name[ISOMT_NAME_SIZE]) {
    size_t length = 0;
    while (length < ISOMT_NAME_SIZE && is_name_character((uint8_t)name[length]))
        length++;
    return length > 0 && length < ISOMT_NAME_SIZE && name[length] == '\0';
}

/* As snprintf; 0 for a label that could not be read back. */
static size_t write_label(char *line, size_t capacity, const isomt_key_label *label) {
    if (!label || !is_name(label->params) || !isomt_key_kind_name(label->kind))
        return 0;
    const bool variant = label->variant[0] != '\0';
    if (variant ? label->kind > ISOMT_KEY_PUBLIC || !is_name(label->variant)
                : label->kind == ISOMT_KEY_SECRET)
        return 0;
    return (size_t)snprintf(line, capacity, "%s:%s:%s%s", label->params,
                            isomt_key_kind_name(label->kind), label->variant, variant ? ":" : "");
}

size_t isomt_key_line_size(const isomt_key_label *label, size_t key_size) {
    return write_label(NULL, 0, label) + 2 * key_size + 1;
}

isomt_status isomt_key_write(char *line, size_t capacity, const isomt_key_label *label,
                             const uint8_t *key, size_t key_size) {
    isomt_wipe(line, capacity);
    if (!line || !key || write_label(NULL, 0, label) == 0)
        return ISOMT_ERROR_ARGUMENT;
    if (capacity < isomt_key_line_size(label, key_size))
        return ISOMT_ERROR_LENGTH;
    isomt_hex(line + write_label(line, capacity, label), key, key_size);
    return ISOMT_OK;
}
