/* The batch command. The first byte chooses the program and its options. */
#include <string.h>

#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const commands[] = {
        "csidh_mt batch -t 1 -p toy.json",
        "bsidh_mt batch -t 1 -p toy-bsidh.json --raw",
        "csidh_mt batch -t 1",
        "bsidh_mt batch -t 1",
        "csidh_mt batch -t 1 --format circl",
        "bsidh_mt batch -t 1 --format sibc --raw",
        "csidh_mt batch -t 1 --format highctidh --dh",
    };
    if (size == 0)
        return 0;
    const outcome result =
        run_command(commands[data[0] % (sizeof commands / sizeof *commands)], data + 1, size - 1);
    if (result.status == ABANDONED)
        return 0;
    size_t answers = 0, most = 1;
    bool refused = false;
    for (const char *line = result.output; *line; line = strchr(line, '\n') + 1, answers++) {
        expect(strchr(line, '\n'), "whole lines");
        refused |= strncmp(line, "error: ", 7) == 0;
    }
    for (size_t i = 1; i < size; i++)
        most += data[i] == '\n' || data[i] == '\r';
    expect(answers <= most, "at most an answer to a line");
    expect(result.status == refused, "exit 1 just if a line was refused");
    return 0;
}
