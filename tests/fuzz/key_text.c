/* Key lines: what is read can be written and read again, and what is refused leaves zeros. */
#include <isomt/isomt.h>

#include <stdlib.h>
#include <string.h>

#include "harness.h"

static void read_as(const isomt_key_label *label, size_t key_size, const uint8_t *text,
                    size_t size) {
    uint8_t *key = malloc(key_size), *again = malloc(key_size);
    const size_t length = isomt_key_line_size(label, key_size);
    char *line = malloc(length);
    isomt_key_label same;
    if (isomt_key_read(key, key_size, text, size) != ISOMT_OK) {
        expect(is_zeroed(key, key_size), "zeros after a refusal");
    } else {
        expect(isomt_key_write(line, length, label, key, key_size) == ISOMT_OK &&
                   isomt_key_read(again, key_size, line, length - 1) == ISOMT_OK &&
                   isomt_key_read_label(&same, line, length - 1) == ISOMT_OK,
               "a key that was read to be written");
        expect(memcmp(key, again, key_size) == 0 && memcmp(label, &same, sizeof same) == 0,
               "the same key again");
    }
    free(key), free(again), free(line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    isomt_key_label label;
    const isomt_params *params;
    if (isomt_key_read_label(&label, data, size) != ISOMT_OK)
        expect(is_zeroed(&label, sizeof label), "an empty label after a refusal");
    if (isomt_params_find(&params, label.params) == ISOMT_OK && isomt_key_size(params, label.kind))
        read_as(&label, isomt_key_size(params, label.kind), data, size);
    read_as(&label, 1, data, size);
    read_as(&label, 13, data, size);

    const outcome result = run_command(
        label.params[0] == 'c' ? "csidh_mt convert --from isomt --to isomt --kind secret -"
                               : "bsidh_mt convert --from isomt --to isomt --kind secret -",
        data, size);
    expect((result.status == 0) == (*result.output != '\0'), "a key or a refusal, never both");
    return 0;
}
