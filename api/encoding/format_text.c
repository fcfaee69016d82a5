/* Foreign keys as bare hex or base64. Digits are coded by masks, without tables. */
#include "base64.h"
#include "buffers.h"
#include "format_layout.h"
#include "pem.h"
#include "text_reader.h"

/* Base64's alphabet, as runs of characters. */
static const struct run {
    int64_t value, character, length;
} alphabet[] = {{0, 'A', 26}, {26, 'a', 26}, {52, '0', 10}, {62, '+', 1}, {63, '/', 1}};

enum { RUNS = sizeof alphabet / sizeof *alphabet };

static uint8_t base64_digit_value(uint32_t unit, ct_mask *valid) {
    uint64_t value = 0;
    ct_mask found = 0;
    for (const struct run *run = alphabet; run < alphabet + RUNS; run++) {
        const ct_mask here = ct_in_range(unit, run->character, run->character + run->length - 1);
        value |= here & (uint64_t)(unit - run->character + run->value);
        found |= here;
    }
    *valid &= found;
    return (uint8_t)value;
}

static char base64_digit(int64_t value) {
    uint64_t character = 0;
    for (const struct run *run = alphabet; run < alphabet + RUNS; run++)
        character |= ct_in_range(value, run->value, run->value + run->length - 1) &
                     (uint64_t)(value - run->value + run->character);
    return (char)character;
}

size_t base64_length(size_t size) {
    return (size + 2) / 3 * 4;
}

void write_base64(char *text, const uint8_t *bytes, size_t size) {
    memset(text, '=', base64_length(size));
    for (size_t bit = 0; bit < 8 * size; bit += 6) {
        const size_t at = bit / 8;
        const int64_t pair = bytes[at] << 8 | (at + 1 < size ? bytes[at + 1] : 0);
        text[bit / 6] = base64_digit(pair >> (10 - bit % 8) & 63);
    }
}

/* Returns whether there were enough digits. */
static bool read_part(reader *r, uint8_t *bytes, size_t size, bool base64, ct_mask *valid) {
    const unsigned width = base64 ? 6 : 4;
    uint32_t held = 0;
    for (size_t done = 0, bits = 0; done < size;) {
        if (!skip_to_content(r) || (base64 && is_mark(peek_unit(r), '=')))
            return false;
        held = held << width | (base64 ? base64_digit_value : hex_digit_value)(take_unit(r), valid);
        bits += width;
        if (bits >= 8) {
            bits -= 8;
            bytes[done++] = (uint8_t)(held >> bits);
        }
    }
    while (base64 && skip_to_content(r) && is_mark(peek_unit(r), '='))
        take_unit(r);
    return true;
}

static isomt_status read_parts(reader r, uint8_t *bytes, const key_parts *parts, bool base64,
                               bool key_may_follow) {
    uint8_t key[ISOMT_BSIKE_KEY_SIZE];
    ct_mask valid = CT_TRUE;
    bool complete = true;
    for (size_t i = 0; complete && i < parts->count; bytes += parts->at[i++].foreign_size)
        complete = read_part(&r, bytes, parts->at[i].foreign_size, base64, &valid);
    if (complete && key_may_follow && skip_to_content(&r))
        complete = read_part(&r, key, sizeof key, base64, &valid);
    isomt_wipe(key, sizeof key);
    /* One bit for the whole key: whether it is well formed. */
    if (!ct_declassify_mask(valid))
        return base64 ? ISOMT_ERROR_KEY_BASE64 : ISOMT_ERROR_KEY_DIGIT;
    return complete && !skip_to_content(&r) ? ISOMT_OK : ISOMT_ERROR_LENGTH;
}

/* Base64 is tried only for what is not hex, so that hex of a wrong length stays an error. */
OWN_FRAME static isomt_status read_digits(reader r, uint8_t *bytes, const key_parts *parts,
                                          const isomt_key_type *type) {
    if (type->format == ISOMT_FORMAT_SIBC)
        return read_parts(r, bytes, parts, true, type->kind == ISOMT_KEY_KEM_CIPHERTEXT);
    const isomt_status as_pem =
        type->format == ISOMT_FORMAT_HIGHCTIDH ? pem_open_body(&r, type) : ISOMT_ERROR_KEY_MISSING;
    if (as_pem != ISOMT_ERROR_KEY_MISSING)
        return as_pem == ISOMT_OK ? read_parts(r, bytes, parts, true, false) : as_pem;
    const isomt_status as_hex = read_parts(r, bytes, parts, false, false);
    if (as_hex != ISOMT_ERROR_KEY_DIGIT || type->format == ISOMT_FORMAT_ISOMT ||
        type->format == ISOMT_FORMAT_SIKE)
        return as_hex;
    return read_parts(r, bytes, parts, true, false) == ISOMT_OK ? ISOMT_OK : as_hex;
}

isomt_status isomt_format_read(uint8_t *foreign, size_t foreign_size, const isomt_key_type *type,
                               const void *text, size_t text_size) {
    DIT_SCOPE;
    key_parts parts;
    reader r;
    isomt_status status = parts_of(&parts, type);
    if (status == ISOMT_OK)
        status = check_buffer(foreign, foreign_size, parts.foreign_size);
    if (status == ISOMT_OK)
        status = open_key_text(&r, text, text_size);
    if (status == ISOMT_OK)
        status = read_digits(r, foreign, &parts, type);
    return scrubbed(zero_on_failure(status, foreign, foreign_size), SCRUB_CODING);
}

size_t isomt_format_text_size(const isomt_key_type *type) {
    key_parts parts;
    if (parts_of(&parts, type) != ISOMT_OK)
        return 0;
    if (type->format != ISOMT_FORMAT_SIBC)
        return 2 * parts.foreign_size + 1;
    size_t size = 0;
    for (size_t i = 0; i < parts.count; i++)
        size += base64_length(parts.at[i].foreign_size) + 1;
    return size;
}

isomt_status isomt_format_write(char *text, size_t capacity, const isomt_key_type *type,
                                const uint8_t *foreign, size_t foreign_size) {
    DIT_SCOPE;
    key_parts parts;
    isomt_wipe(text, capacity);
    isomt_status status = text ? parts_of(&parts, type) : ISOMT_ERROR_ARGUMENT;
    if (status == ISOMT_OK)
        status = check_buffer(foreign, foreign_size, parts.foreign_size);
    if (status != ISOMT_OK)
        return status;
    if (capacity < isomt_format_text_size(type))
        return ISOMT_ERROR_LENGTH;
    if (type->format != ISOMT_FORMAT_SIBC) {
        isomt_hex(text, foreign, foreign_size);
        return ISOMT_OK;
    }
    for (size_t i = 0; i < parts.count; foreign += parts.at[i++].foreign_size) {
        write_base64(text, foreign, parts.at[i].foreign_size);
        text += base64_length(parts.at[i].foreign_size);
        *text++ = i + 1 < parts.count ? '\n' : '\0';
    }
    return scrubbed(ISOMT_OK, SCRUB_CODING);
}
