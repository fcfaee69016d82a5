/* The commands that measure: exchange, bench and count. */
#ifndef ISOMT_EXPERIMENTS_H
#define ISOMT_EXPERIMENTS_H

#include <jansson.h>

#include "session.h"

/* One run of an operation. What it does between trial_start and trial_stop is measured; drawing
 * its inputs is not. */
typedef struct trial {
    const session *s;
    isomt_context *context;
    const struct operation *op; /* the one that is running */
    isomt_curve *curve; /* a random valid one, kept between runs; NULL until an operation sets it */
    double ms;
    isomt_counts counts;
    double repeats; /* of the operation in that time and those counts: 1 unless it is very short */
    /* Summed over every team operation noted so far. */
    unsigned worker_count;
    isomt_worker workers[ISOMT_MAX_THREADS];
    /* Of the latest exchange. */
    uint8_t shared_key[ISOMT_SHARED_KEY_SIZE];
} trial;

/* When an operation runs without --only: without --degree, never, or with it. */
typedef enum operation_use { USUAL, BY_NAME, BY_DEGREE } operation_use;

typedef struct operation {
    const char *name;
    operation_use use;
    void (*run)(trial *t);
    /* Optional, and never by default: adds to bench's result, and prints in place of its table. */
    void (*report)(trial *t, json_t *result, size_t runs);
    int variant; /* tells apart those that share a function */
} operation;

trial *trial_create(const session *s, isomt_context *context);
void trial_destroy(trial *t);
void trial_run(trial *t, const operation *op);
void trial_start(trial *t);
void trial_stop(trial *t);

/* Adds what each worker did in the context's latest action. */
void trial_note_workers(trial *t);

const operation *find_operation(const session *s, const char *name);

/* --degree, which must be there. */
uint32_t degree_wanted(const session *s);

/* --runs, or the given default. */
size_t runs_wanted(const session *s, size_t usual);

/* Sorts the samples, and interpolates between them. */
double quantile(double *samples, size_t count, double fraction);

void command_exchange(session *s);
void command_bench(session *s);
void command_count(session *s);

#endif
