/* Strategy files: whatever tree and order they hold, plans get made and no result changes. The
 * first byte chooses the command. */
#include <stdio.h>
#include <string.h>

#include "harness.h"

#define TOY_ACTION "csidh_mt action -p toy.json -t 1 --exponents 1,-2,0,1,0,0,2,0,0,-1,0,1,-1"

static const struct {
    const char *walk, *plan;
} commands[] = {
    {TOY_ACTION, "csidh_mt plan -p toy.json -t 6"},
    {TOY_ACTION " --vartime", "csidh_mt plan -p toy.json -t 2 --only action_vartime"},
    {"csidh_mt action -p toy-bounds.json -k batched -t 1 --exponents 1,0,0,0,0,0,0,0,0,0,0,0,0",
     "csidh_mt plan -p toy-bounds.json -k batched -t 3"},
    {"bsidh_mt batch -p toy-bsidh.json -t 1 toy-bsidh.requests",
     "bsidh_mt plan -p toy-bsidh.json -t 4 --only exchange"},
};

enum { COMMANDS = sizeof commands / sizeof *commands };

static outcome run_with_file(const char *command, const uint8_t *file, size_t size) {
    char line[256];
    snprintf(line, sizeof line, "%s --strategy-file -", command);
    return run_command(line, file, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static char answers[COMMANDS][2048];
    if (size == 0)
        return 0;
    const size_t i = data[0] % COMMANDS;
    if (!*answers[i]) {
        const outcome usual = run_command(commands[i].walk, data, 0);
        expect(usual.status == 0, usual.errors);
        snprintf(answers[i], sizeof answers[i], "%s", usual.output);
    }
    const outcome result = run_with_file(commands[i].walk, data + 1, size - 1);
    expect(strcmp(result.output, result.status == 0 ? answers[i] : "") == 0,
           "the same answers, or none");
    if (result.status == 0) {
        const outcome plan = run_with_file(commands[i].plan, data + 1, size - 1);
        expect(plan.status == 0, plan.errors);
    }
    return 0;
}
