/* What the instrumented routines call in place of each operation on 64 bits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These have LLVM's names. instrument.py puts in the calls. */
uint64_t lane_add(uint64_t a, uint64_t b);
uint64_t lane_sub(uint64_t a, uint64_t b);
uint64_t lane_mul(uint64_t a, uint64_t b);
uint64_t lane_and(uint64_t a, uint64_t b);
uint64_t lane_or(uint64_t a, uint64_t b);
uint64_t lane_xor(uint64_t a, uint64_t b);
uint64_t lane_shl(uint64_t a, uint64_t b);
uint64_t lane_lshr(uint64_t a, uint64_t b);
uint64_t lane_ashr(uint64_t a, uint64_t b);
uint64_t lane_public(uint64_t a, uint64_t b); /* before any other use, as in a comparison */

/* instructions.h calls these. */
uint64_t lane_add_low(uint64_t sum, uint64_t a, uint64_t b);
uint64_t lane_add_high(uint64_t sum, uint64_t a, uint64_t b);
uint64_t lane_add_whole(uint64_t sum, uint64_t a, uint64_t b);
bool lane_greater(uint64_t a, uint64_t b);

/* In place of memset, which clears a wide product's columns. A claim may put others there. */
void start_columns(void *columns, int byte, size_t size);

/* The answer of every __builtin_constant_p. */
extern bool seems_constant;
