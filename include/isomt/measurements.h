/* What a context did and where it runs. isomt.h includes this header, and its rules hold.
 * Structures never change; new figures get new functions. */
#ifndef ISOMT_MEASUREMENTS_H
#define ISOMT_MEASUREMENTS_H

#include <isomt/isomt.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct isomt_worker {
    int cpu; /* where it ran last, or -1 */
    int pinned;
    uint64_t tasks;
    double busy_ms, wait_ms;
} isomt_worker;

/* The threads that took part in the latest call that used the team, and what each did. */
unsigned isomt_context_workers(const isomt_context *context);
isomt_status isomt_context_worker(const isomt_context *context, isomt_worker *worker,
                                  unsigned index);

/* Operations in Fp. `add` includes subtraction. An n-term dot product is n `mul`, n - 1 `add`. */
typedef struct isomt_counts {
    uint64_t mul, sqr, add, inv, legendre;
} isomt_counts;

/* While counting is on, calls run on one thread and take the plan with the fewest products, which
 * is the same on every machine. A back end with lanes plans differently, so it is replaced by
 * the fastest without. Turning counting on or off zeroes the counts. */
isomt_status isomt_context_set_counting(isomt_context *context, int on);
isomt_status isomt_context_counts(const isomt_context *context, isomt_counts *counts);

/* The number of lanes: how many values the back end's arithmetic works on at once. */
unsigned isomt_context_lanes(const isomt_context *context);

typedef enum isomt_kernel {
    ISOMT_KERNEL_MUL = 0, /* these four work on all lanes */
    ISOMT_KERNEL_SQR = 1,
    ISOMT_KERNEL_ADD = 2,
    ISOMT_KERNEL_DOT = 3, /* ISOMT_DOT_TERMS products with one reduction */
    ISOMT_KERNEL_INV = 4, /* these two on one value */
    ISOMT_KERNEL_LEGENDRE = 5
} isomt_kernel;

enum { ISOMT_DOT_TERMS = 8 };

/* Runs one field routine `repeats` times, for the caller to time. */
isomt_status isomt_field_repeat(isomt_context *context, isomt_kernel kernel, size_t repeats);

typedef enum isomt_phase {
    ISOMT_PHASE_XMUL = 0,
    ISOMT_PHASE_KPS = 1,
    ISOMT_PHASE_XISOG = 2,
    ISOMT_PHASE_XEVAL = 3
} isomt_phase;

/* The share of the lanes that does useful work is needed / (lanes * issued). */
typedef struct isomt_lane_use {
    double issued; /* products on all lanes at once */
    double needed; /* products that the same work takes on one lane */
} isomt_lane_use;

/* The lanes' use in one phase, counted from the plans of an action in which no step fails. */
isomt_status isomt_csidh_lane_use(isomt_context *context, isomt_lane_use *use,
                                  const isomt_keyspace *keyspace, isomt_phase phase);

typedef struct isomt_machine {
    unsigned cpus, cores; /* that the calling thread may use */
    unsigned quota;       /* the control group's, in whole CPUs; 0 if there is none */
} isomt_machine;

/* -1 where unknown. `cache` numbers the L3 caches, and a higher `kind` is faster. */
typedef struct isomt_cpu {
    int cpu, core, cache, package, node, kind;
} isomt_cpu;

/* Describes the machine, and lists up to `capacity` usable CPUs in the pinning policy's order. */
isomt_status isomt_context_machine(isomt_context *context, isomt_machine *machine, isomt_cpu *cpus,
                                   size_t capacity);

/* For each of the context's threads, the CPU that a call made now would pin it to, or -1. */
isomt_status isomt_context_placement(isomt_context *context, int *cpus, size_t threads);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
