#include "numbers.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "fail.h"

typedef enum number_status { NUMBER_OK, NUMBER_MALFORMED, NUMBER_TOO_LARGE } number_status;

typedef struct slice {
    const char *from, *to;
} slice;

static slice trimmed(const char *from, const char *to) {
    while (from < to && isspace((unsigned char)*from))
        from++;
    while (from < to && isspace((unsigned char)to[-1]))
        to--;
    return (slice){from, to};
}

static slice whole(const char *text) {
    return trimmed(text, text + strlen(text));
}

static bool skip_hex_prefix(slice *s) {
    bool prefixed = s->to - s->from > 2 && s->from[0] == '0' && tolower(s->from[1]) == 'x';
    s->from += prefixed ? 2 : 0;
    return prefixed;
}

/* 16 or more if it is no digit. */
static unsigned digit_value(char character) {
    int c = tolower((unsigned char)character);
    return isdigit(c) ? (unsigned)(c - '0') : isxdigit(c) ? (unsigned)(c - 'a' + 10) : 16;
}

static number_status read_natural(slice s, uint8_t *bytes, size_t size) {
    const unsigned base = skip_hex_prefix(&s) ? 16 : 10;
    bool too_large = false;
    memset(bytes, 0, size);
    if (s.from == s.to)
        return NUMBER_MALFORMED;
    for (; s.from < s.to; s.from++) {
        unsigned carry = digit_value(*s.from);
        if (carry >= base)
            return NUMBER_MALFORMED;
        for (size_t i = 0; i < size; i++, carry >>= 8) {
            carry += bytes[i] * base;
            bytes[i] = (uint8_t)carry;
        }
        too_large |= carry != 0;
    }
    return too_large ? NUMBER_TOO_LARGE : NUMBER_OK;
}

/* Saturates; -1 if it is malformed. */
static int64_t read_small(slice s) {
    uint8_t bytes[4];
    number_status status = read_natural(s, bytes, sizeof bytes);
    if (status != NUMBER_OK)
        return status == NUMBER_MALFORMED ? -1 : (int64_t)1 << 32;
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (int64_t)bytes[3] << 24;
}

uint32_t parse_count(const char *name, const char *text, uint32_t low, uint32_t high) {
    int64_t value = read_small(whole(text));
    if (value < low || value > high)
        fail(EXIT_USAGE, "%s takes a number from %u to %u, not \"%s\"", name, low, high,
             shown(text));
    return (uint32_t)value;
}

void parse_integer(const char *name, const char *text, size_t length, uint8_t *bytes, size_t size) {
    number_status status = read_natural(trimmed(text, text + length), bytes, size);
    if (status == NUMBER_MALFORMED)
        fail(EXIT_USAGE, "%s takes a non-negative number, in decimal or 0x hex", name);
    check(status == NUMBER_OK ? ISOMT_OK : ISOMT_ERROR_NOT_REDUCED, name);
}

size_t parse_list(const char *name, const char *text, int32_t *values, size_t capacity) {
    for (size_t count = 1;; count++) {
        const char *end = strchrnul(text, ',');
        slice item = trimmed(text, end);
        const bool negative = item.from < item.to && *item.from == '-';
        item.from += negative || (item.from < item.to && *item.from == '+');
        int64_t magnitude = read_small(item);
        if (magnitude < 0)
            fail(EXIT_USAGE, "%s: item %zu of the list is not a whole number", name, count);
        magnitude = magnitude < INT32_MAX ? magnitude : INT32_MAX;
        if (count <= capacity)
            values[count - 1] = (int32_t)(negative ? -magnitude : magnitude);
        if (*end == '\0')
            return count;
        text = end + 1;
    }
}

uint8_t *parse_hex(const char *name, const char *text, size_t *size) {
    slice s = whole(text);
    skip_hex_prefix(&s);
    const size_t digits = (size_t)(s.to - s.from);
    if (digits == 0 || strspn(s.from, "0123456789abcdefABCDEF") != digits)
        fail(EXIT_USAGE, "%s takes hex digits", name);
    *size = (digits + 1) / 2;
    uint8_t *bytes = allocate(*size, 1);
    for (size_t i = 0, at = digits % 2; i < digits; i++, at++)
        bytes[at / 2] = (uint8_t)((unsigned)bytes[at / 2] << 4 | digit_value(s.from[i]));
    return bytes;
}

char *format_integer(const uint8_t *bytes, size_t size) {
    while (size > 1 && bytes[size - 1] == 0)
        size--;
    char *text = allocate(2 * size + 3, 1);
    char *at = text + snprintf(text, 5, "0x%x", bytes[--size]);
    for (; size > 0; at += 2)
        isomt_hex(at, &bytes[--size], 1);
    return text;
}
