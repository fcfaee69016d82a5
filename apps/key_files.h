/* Keys that operands name, and keys that commands print or save. */
#ifndef ISOMT_KEY_FILES_H
#define ISOMT_KEY_FILES_H

#include "session.h"

typedef struct key {
    const char *source; /* for messages */
    uint8_t *bytes;
    size_t size;
} key;

/* A zeroed key of the session's set. */
key key_create(const session *s, isomt_key_kind kind);
void key_destroy(key *k);

/* Reads the command's operand of that number. The first key decides the session's set, and a secret
 * its key space; both must agree with the options. */
key key_load(session *s, size_t operand, isomt_key_kind kind);

/* Prints the key's line, or saves it as --output and --force say. */
void key_emit(const session *s, const key *k, isomt_key_kind kind);

void print_hex(const uint8_t *bytes, size_t size);

#endif
