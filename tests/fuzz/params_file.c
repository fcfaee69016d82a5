/* Parameter files: a set that passes its check must give an exchange whose sides agree. */
#include <string.h>

#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const bool csidh = memmem(data, size, "primes", 6) != NULL || size % 8 == 0;
    outcome result =
        run_command(csidh ? "csidh_mt params check -" : "bsidh_mt params check -", data, size);
    expect(result.status == 0 || *result.output == '\0', "no output from a refusal");
    if (result.status == 0 && memmem(data, size, "toy", 3)) {
        result = run_command(csidh ? "csidh_mt exchange -p - -t 1 --runs 1"
                                   : "bsidh_mt exchange -p - -t 1 --runs 1",
                             data, size);
        /* Bounds of 0 leave only the start curve, which no peer takes. */
        expect(result.status == 0 || strstr(result.errors, "start curve"), result.errors);
    }
    return 0;
}
