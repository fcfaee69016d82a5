/* Tuning files: whatever costs they hold, plans get made and no result changes. */
#include <stdio.h>
#include <string.h>

#include "harness.h"

#define ACTION "csidh_mt action -p toy.json -t 1 --exponents 1,-2,0,1,0,0,2,0,0,-1,0,1,-1"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static char right[64];
    if (!*right)
        snprintf(right, sizeof right, "%s", run_command(ACTION, data, 0).output);
    const outcome result = run_command(ACTION " --tuning -", data, size);
    expect(strcmp(result.output, result.status == 0 ? right : "") == 0, "the same curve, or none");
    if (result.status == 0)
        expect(run_command("csidh_mt plan -p toy.json -t 6 --json --tuning -", data, size).status ==
                   0,
               "a plan");
    return 0;
}
