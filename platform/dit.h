/* PSTATE.DIT, aarch64's bit for data-independent timing. Arm promises that the time of arithmetic,
 * loads and stores does not depend on their data only while it is set. It changes no result. CPUs
 * before ARMv8.4 and other architectures have none, and there these functions do nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#if defined(__aarch64__) && defined(__linux__)

#define HAS_DIT
#define DIT_REGISTER "s3_3_c4_c2_5" /* assemblers know its name only with -march=armv8.4-a */
enum { DIT_POSITION = 24 };

bool dit_exists(void);

/* The calling thread's bit. */
static inline bool dit_get(void) {
    uint64_t state = 0;
    if (dit_exists())
        __asm__ volatile("mrs %0, " DIT_REGISTER : "=r"(state) : : "memory");
    return state >> DIT_POSITION & 1;
}

/* Sets it, and returns what it was. The barrier keeps later work from starting without it. */
static inline bool dit_exchange(bool on) {
    const bool before = dit_get();
    const uint64_t state = (uint64_t)on << DIT_POSITION;
    if (on != before && dit_exists())
        __asm__ volatile("msr " DIT_REGISTER ", %0\n\tisb" : : "r"(state) : "memory");
    return before;
}

#else

static inline bool dit_exists(void) {
    return false;
}

static inline bool dit_get(void) {
    return false;
}

static inline bool dit_exchange(bool on) {
    (void)on;
    return false;
}

#endif

static inline void dit_restore(const bool *before) {
    dit_exchange(*before);
}

/* Sets the bit until the end of the enclosing block. Every call on secrets starts so. */
#define DIT_SCOPE                                                                                  \
    __attribute__((cleanup(dit_restore), unused)) const bool dit_before = dit_exchange(true)
