/* highctidh's sizes, sampler and hash. */
#include "buffers.h"
#include "context.h"
#include "hash.h"
#include "highctidh_sizes.h"
#include "sorting_sampler.h"

const char *highctidh_size_at(isomt_key_type *type, size_t index) {
    static const char *const aliases[] = {"ctidh-511", "ctidh-512", "ctidh-1024", "ctidh-2048"};
    return index < sizeof aliases / sizeof *aliases &&
                   isomt_params_resolve(&type->params, &type->keyspace, aliases[index]) == ISOMT_OK
               ? aliases[index] + strlen("ctidh-")
               : NULL;
}

/* By name, since a user's file may repeat a built-in set, and a name has only one meaning. */
const char *highctidh_size_of(const isomt_params *params, const isomt_keyspace *keyspace) {
    const char *name = keyspace ? keyspace->name : isomt_format_keyspace(ISOMT_FORMAT_HIGHCTIDH);
    isomt_key_type known;
    const char *size;
    for (size_t i = 0; (size = highctidh_size_at(&known, i)); i++)
        if (strcmp(known.params->name, params->name) == 0 &&
            strcmp(known.keyspace->name, name) == 0)
            break;
    return size;
}

isomt_status isomt_highctidh_generate(uint8_t *secret, size_t secret_size,
                                      const isomt_keyspace *keyspace, isomt_random_function *fill,
                                      void *state) {
    DIT_SCOPE;
    const random_source source = {fill ? fill : entropy_from_system, state};
    int32_t exponents[MAX_DEGREES];
    isomt_status status = !keyspace ? ISOMT_ERROR_ARGUMENT
                          : !highctidh_size_of(keyspace->params, keyspace)
                              ? ISOMT_ERROR_NOT_IN_FORMAT
                              : check_buffer(secret, secret_size, keyspace->params->degrees);
    if (status == ISOMT_OK)
        status = status_of_draw(keyspace_sample_by_sorting(keyspace, exponents, &source));
    for (size_t i = 0; status == ISOMT_OK && i < secret_size; i++)
        secret[i] = (uint8_t)exponents[i];
    isomt_wipe(exponents, sizeof exponents);
    return scrubbed(zero_on_failure(status, secret, secret_size), SCRUB_CODING);
}

isomt_status isomt_highctidh_dh(uint8_t *key, size_t key_size, const isomt_params *params,
                                const uint8_t *raw, size_t raw_size) {
    DIT_SCOPE;
    const isomt_key_type type = {ISOMT_FORMAT_HIGHCTIDH, ISOMT_RAW_SHARED, .params = params};
    const size_t size = isomt_format_size(&type);
    uint8_t *encoded = ON_STACK(size + 1);
    isomt_status status = isomt_format_export(encoded, size, &type, raw, raw_size);
    if (status == ISOMT_OK)
        status = check_buffer(key, key_size, size);
    if (status == ISOMT_OK)
        status = shake256(key, key_size, &(hash_input){encoded, size}, 1);
    if (status == ISOMT_OK)
        release(key, key_size);
    isomt_wipe(encoded, size);
    return scrubbed(zero_on_failure(status, key, key_size), SCRUB_CODING);
}
