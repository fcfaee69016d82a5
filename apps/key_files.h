/* Keys that operands name, and keys that commands print or save. */
#ifndef ISOMT_KEY_FILES_H
#define ISOMT_KEY_FILES_H

#include "session.h"

typedef struct key {
    isomt_key_kind kind;
    isomt_side side;    /* that made it; CSIDH ignores this */
    const char *source; /* for messages, or NULL */
    uint8_t *bytes;
    size_t size;
} key;

/* A zeroed key of the session's set. */
key key_create(const session *s, isomt_key_kind kind, isomt_side side);
void key_destroy(key *k);

/* Reads the command's operand of that number: a key of one kind, or of the other if the scheme has
 * that. CSIDH's longer public keys count as public ones. The first key decides the session's set,
 * and its key space or side; they must agree with the options. */
key key_load(session *s, size_t operand, isomt_key_kind kind, isomt_key_kind other);

/* Saves the key's line as --force allows, or prints it if the path is NULL or "-". */
void key_emit(const session *s, const key *k, const char *path);

/* Prints a line of hex, and wipes the bytes. */
void print_secret(uint8_t *bytes, size_t size);

#endif
