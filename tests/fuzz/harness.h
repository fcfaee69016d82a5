/* Runs the programs' code inside a fuzzer. Where they would end the process, this checks their last
 * words, frees what they held, and returns. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The linker sends the programs' calls of a function to its wrapper. */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

enum { ABANDONED = -1, LONGEST_COMMAND = 1024 };

/* Each run's, until the next. */
typedef struct outcome {
    int status;
    const char *output, *errors;
} outcome;

/* Aborts, for the fuzzer to keep the input. */
void expect(bool condition, const char *what);

/* No status may be a system failure, no message may hold a control character, and a run that
 * returns must have freed everything. */
outcome run_guarded(void (*function)(void *), void *argument);

/* Ends a run that would take too long. Its status is ABANDONED. */
_Noreturn void abandon_run(void);

/* A command line, split at spaces, with those bytes on standard input. It runs among the golden
 * files. */
outcome run_command(const char *line, const uint8_t *input, size_t size);

bool is_zeroed(const void *data, size_t size);
