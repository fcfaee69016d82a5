/* Other programs' keys, as text and as bytes. The first three bytes choose the type. */
#include <isomt/formats.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

static void import(const isomt_key_type *type, const uint8_t *foreign, size_t foreign_size) {
    const size_t size = type->kind == ISOMT_RAW_SHARED ? isomt_params_element_size(type->params)
                                                       : isomt_key_size(type->params, type->kind);
    const size_t exported_size = isomt_format_size(type), length = isomt_format_text_size(type);
    uint8_t *key = malloc(size), *again = malloc(size), *exported = malloc(exported_size);
    char *text = malloc(length);
    if (isomt_format_import(key, size, type, foreign, foreign_size) != ISOMT_OK) {
        expect(is_zeroed(key, size), "zeros after a refusal");
    } else {
        expect(isomt_format_export(exported, exported_size, type, key, size) == ISOMT_OK &&
                   isomt_format_write(text, length, type, exported, exported_size) == ISOMT_OK &&
                   isomt_format_read(exported, exported_size, type, text, length - 1) == ISOMT_OK &&
                   isomt_format_import(again, size, type, exported, exported_size) == ISOMT_OK,
               "a key that came in to go out");
        expect(memcmp(key, again, size) == 0, "the same key again");
    }
    free(key), free(again), free(exported), free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const isomt_params *params = size >= 3 ? isomt_params_at(data[0] % 32) : NULL;
    if (!params)
        return 0;
    const isomt_key_type type = {(isomt_format)(data[1] % 8), (isomt_key_kind)(data[1] / 8 % 8),
                                 params, isomt_keyspace_at(params, data[2] / 2),
                                 data[2] % 2 ? ISOMT_SIDE_B : ISOMT_SIDE_A};
    const size_t foreign_size = isomt_format_size(&type);
    uint8_t *foreign = malloc(foreign_size);
    data += 3, size -= 3;
    if (isomt_format_read(foreign, foreign_size, &type, data, size) == ISOMT_OK)
        import(&type, foreign, foreign_size);
    else
        expect(is_zeroed(foreign, foreign_size), "zeros after a refusal");
    import(&type, data, size);
    free(foreign);

    /* The programs add raw files, and hints at the format that would fit. */
    if (type.kind == ISOMT_KEY_SECRET && isomt_format_name(type.format)) {
        char line[256];
        snprintf(
            line, sizeof line, "%csidh_mt convert --from %s --to isomt --kind secret -p %s%s%s -",
            isomt_params_family(params) == ISOMT_FAMILY_CSIDH ? 'c' : 'b',
            isomt_format_name(type.format), isomt_params_name(params), type.keyspace ? " -k " : "",
            type.keyspace ? isomt_keyspace_name(type.keyspace) : "");
        const outcome result = run_command(line, data, size);
        expect((result.status == 0) == (*result.output != '\0'), "a key or a refusal, never both");
    }
    if (type.kind == ISOMT_KEY_KEM_SECRET && type.format == ISOMT_FORMAT_SIKE && foreign_size > 0) {
        char line[256]; /* with no ciphertext, so that the key is read and not used */
        snprintf(line, sizeof line, "bsidh_mt decaps -t 1 --format sike -p %s - kem.answer",
                 isomt_params_name(params));
        expect(run_command(line, data, size).status != 0, "a refusal");
    }
    return 0;
}
