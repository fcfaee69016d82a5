/* PEM blocks and base64, against OpenSSL's base64. */
#include <isomt/highctidh.h>

#include <openssl/evp.h>
#include <string.h>

#include "harness.h"

enum { MOST_BYTES = 256, MOST_TEXT = 1024 };

static void check_written(const isomt_key_type *type, isomt_pem_label label, const uint8_t *key) {
    const size_t size = isomt_format_size(type);
    char text[MOST_TEXT];
    uint8_t again[MOST_BYTES], digits[MOST_TEXT];
    isomt_key_type same;
    expect(isomt_pem_write(text, isomt_pem_size(type, label), type, label, key, size) == ISOMT_OK &&
               isomt_pem_read_type(&same, text, strlen(text)) == ISOMT_OK &&
               isomt_format_read(again, size, &same, text, strlen(text)) == ISOMT_OK,
           "a block that was read to be written");
    expect(same.params == type->params && same.keyspace == type->keyspace &&
               same.kind == type->kind && memcmp(key, again, size) == 0,
           "the same key again");
    EVP_EncodeBlock(digits, key, (int)size);
    const uint8_t *expected = digits;
    for (const char *at = strchr(text, '\n'); *at != '-'; at++)
        expect(*at == '\n' || (uint8_t)*at == *expected++, "OpenSSL's digits");
    expect(*expected == '\0', "all of OpenSSL's digits");
}

static void read_block(const uint8_t *text, size_t size) {
    isomt_key_type type;
    uint8_t key[MOST_BYTES];
    if (isomt_pem_read_type(&type, text, size) != ISOMT_OK) {
        expect(is_zeroed(&type, sizeof type), "no type after a refusal");
    } else if (isomt_format_read(key, isomt_format_size(&type), &type, text, size) != ISOMT_OK) {
        expect(is_zeroed(key, isomt_format_size(&type)), "zeros after a refusal");
    } else {
        check_written(&type, ISOMT_PEM_HIGHCTIDH, key);
        check_written(&type, ISOMT_PEM_HPQC, key);
    }
}

/* Of the texts that are a key's length in base64, we take all that OpenSSL would write, and no
 * other that it reads as something else. */
static void read_bare_base64(isomt_key_kind kind, const uint8_t *text, size_t size) {
    isomt_key_type type = {ISOMT_FORMAT_HIGHCTIDH, kind, .params = NULL};
    uint8_t ours[MOST_BYTES], theirs[MOST_BYTES], again[MOST_TEXT];
    expect(isomt_params_resolve(&type.params, &type.keyspace, "ctidh-512") == ISOMT_OK, "a set");
    const size_t key_size = isomt_format_size(&type);
    if (size != (key_size + 2) / 3 * 4 || EVP_DecodeBlock(theirs, text, (int)size) < (int)key_size)
        return;
    EVP_EncodeBlock(again, theirs, (int)key_size);
    if (isomt_format_read(ours, key_size, &type, text, size) == ISOMT_OK)
        expect(memcmp(ours, theirs, key_size) == 0, "OpenSSL's bytes");
    else
        expect(memcmp(again, text, size) != 0, "OpenSSL's text to be taken");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_block(data, size);
    read_bare_base64(ISOMT_KEY_SECRET, data, size);
    read_bare_base64(ISOMT_KEY_PUBLIC, data, size);
    const outcome result =
        run_command("csidh_mt convert --from highctidh --to isomt --kind secret -", data, size);
    expect((result.status == 0) == (*result.output != '\0'), "a key or a refusal, never both");
    return 0;
}
