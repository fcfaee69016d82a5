#include "checks.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local char subject[256];

void trying(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject, sizeof subject, format, arguments);
    va_end(arguments);
}

void failed(const char *what) {
    fflush(stdout);
    fprintf(stderr, "failed: %s: %s\n", subject, what);
    _Exit(EXIT_FAILURE);
}

bool thorough(void) {
    const char *level = getenv("ISOMT_ALL_VECTORS");
    return level && *level > '0';
}

uint64_t next_random(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

int fill_from_state(void *state, uint8_t *buffer, size_t size) {
    for (size_t i = 0; i < size; i++)
        buffer[i] = (uint8_t)next_random(state);
    return 0;
}
