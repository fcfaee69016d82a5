/* Runs a function one instruction at a time, on x86-64, and digests what its timing can depend on:
 * each instruction's address, and each address that it reads or writes. */
#ifndef ISOMT_STEPPER_H
#define ISOMT_STEPPER_H

#include <stdint.h>

typedef struct footprint {
    uint64_t steps, digest;
} footprint;

/* Fails on an instruction whose addresses are in a vector. */
footprint step_through(void (*function)(void));

#endif
