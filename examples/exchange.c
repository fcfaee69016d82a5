/* A CSIDH key exchange. */
#include <isomt/isomt.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SECRET = 74, PUBLIC = 64 }; /* of csidh-512; isomt_key_size gives any set's */

static void check(isomt_status status) {
    if (status != ISOMT_OK) {
        fprintf(stderr, "%s\n", isomt_strerror(status));
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    const isomt_params *params;
    const isomt_keyspace *keyspace;
    isomt_context *context;
    check(isomt_params_find(&params, "csidh-512"));
    check(isomt_keyspace_find(&keyspace, params, "ctidh"));
    check(isomt_context_create(&context, params));
    check(isomt_context_set_threads(context, ISOMT_THREADS_AUTO));

    uint8_t secret[2][SECRET], public_key[2][PUBLIC], shared[2][ISOMT_SHARED_KEY_SIZE];
    for (int i = 0; i < 2; i++) {
        check(isomt_csidh_generate(context, secret[i], SECRET, keyspace));
        check(isomt_csidh_public_key(context, public_key[i], PUBLIC, keyspace, secret[i], SECRET));
    }
    for (int i = 0; i < 2; i++)
        check(isomt_csidh_derive(context, shared[i], sizeof shared[i], keyspace, secret[i], SECRET,
                                 public_key[1 - i], PUBLIC));
    const int agree = memcmp(shared[0], shared[1], sizeof shared[0]) == 0;
    puts(agree ? "both sides agree" : "the keys differ");

    isomt_wipe(secret, sizeof secret);
    isomt_wipe(shared, sizeof shared);
    isomt_context_destroy(context);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
