/* A back end is one descriptor, in a folder of its own. CMakeLists.txt here lists them. */
#pragma once

#include "cpu_info.h"
#include "estimates.h"
#include "field_portable.h"

/* Every back end takes every odd prime of up to MAX_PRIME_BITS bits. The degree is 1 or 2. */
typedef struct backend {
    const char *name;
    int number;        /* its isomt_backend, for ever */
    const char *needs; /* of the CPU, for messages */
    bool (*runs_on)(const cpu_info *cpu);

    unsigned limb_bits, spare_bits; /* the limbs must hold p and the spare bits */
    /* Whether this size has routines of its own, and not the slower ones for any width. */
    bool (*specialised)(size_t bits, unsigned degree);
    /* These can be asked for on any CPU. 2^two_power divides p + 1, which can shorten reductions.
     */
    routine_costs (*costs)(const cpu_info *cpu, size_t bits, size_t two_power, unsigned degree);

    /* Builds Fp or Fp2 in size(bits) bytes of zeros, which are aligned as an arena is. */
    size_t (*size)(size_t bits);
    const field *(*open)(void *room, const limb *p, size_t bits, unsigned degree);
    /* The same for Fp in the 1x8-way layout, in field_1x8_size(bits) bytes; or NULL. Engines take
     * that field for single operations where the costs favour it. */
    const field *(*open_1x8)(void *room, const limb *p, size_t bits);
} backend;

static inline size_t backend_limbs(const backend *b, size_t bits) {
    return (bits + b->spare_bits + b->limb_bits - 1) / b->limb_bits;
}

/* The library's back ends, and then NULL. */
extern const backend *const backends[];

typedef enum workload_kind {
    ONE_OPERATION,
    MANY_OPERATIONS, /* each on one worker, or in Fp in SIMD batches if those are quicker */
    COUNTING         /* one operation, which must not be in lanes */
} workload_kind;

/* What a back end is chosen for. */
typedef struct workload {
    size_t bits, two_power;
    unsigned degree, workers;
    workload_kind kind;
    double roots_per_bit; /* in Fp2; see estimate_bsidh */
} workload;

/* The time of an operation by the cost model, as estimates.h gives it. */
double backend_estimate(const backend *b, const cpu_info *cpu, workload work);

/* Of those that run on the CPU, the first with the least estimate. */
const backend *cheapest_backend(const cpu_info *cpu, workload work);

/* `size` for back ends without lanes. */
size_t scalar_field_size(size_t bits);

/* The end of `open` for back ends without lanes: completes S->fp, and returns it or its Fp2. */
const field *scalar_field_of(scalar_field *S, unsigned degree);
