/* What stands behind an isomt_context. */
#pragma once

#include <isomt/lab.h>

#include "bsidh.h"
#include "buffers.h"
#include "csidh.h"
#include "entropy.h"
#include "graph_run.h"
#include "host.h"

typedef struct placement {
    topology *machine; /* read when first needed */
    isomt_pinning policy;
    size_t listed; /* if not 0, `list` replaces the policy */
    int list[ISOMT_MAX_THREADS];
    int cpus[ISOMT_MAX_THREADS]; /* for the call under way */
} placement;

typedef struct team_size {
    unsigned wanted;   /* the threads asked for, within OMP_THREAD_LIMIT */
    unsigned reserved; /* how many there were to be had, when that was last tried */
    bool one_cpu;      /* the caller had no more when it asked for several threads */
} team_size;

#define TEAM_OF_ONE ((team_size){1, 1, false})

struct isomt_context {
    const isomt_params *params;
    const backend *arithmetic; /* the one that was named, or NULL */
    bool emulated;             /* the CPU lacks it */
    isomt_formula formula;
    isomt_strategy strategy;
    isomt_codomain codomain;
    simba split;
    own_tree *tree;
    struct relation_lattice *lattice; /* of the class group; made when first needed */
    unsigned threads;
    team_size team;
    host_link own_host, *host; /* in a request batch, `host` is another context's */
    bool counting, dry_run;
    const backend *tuned; /* whose costs these are, or NULL */
    routine_costs costs;
    isomt_graph_function *observer;
    void *observer_state;
    graph_watcher watcher;
    field_tally tally;
    random_source random, host_random; /* the first calls the second, if the host gave one */
    seeded_stream seeded;
    placement place;
    /* Made when first needed, and dropped when an option that they depend on changes. */
    engine *e;
    csidh *group; /* or, by the set's family: */
    bsidh *walks;
};

/* NULL if no back end has that number. */
const backend *backend_numbered(isomt_backend number);

/* What ISOMT_BACKEND_AUTO stands for. */
const backend *backend_for(const isomt_params *params, workload_kind kind, unsigned workers);

/* For single operations on the context's team. */
const backend *context_backend(const isomt_context *context);

/* The instances in a full SIMD batch. */
unsigned context_batch_lanes(const isomt_context *context);

/* Its built-in costs on this CPU. */
routine_costs backend_costs(const backend *b, const isomt_params *params);

/* For a setter: forgets the plans. */
isomt_status context_drop_engine(isomt_context *context);

/* Makes these ready for work on the calling thread, or on the whole team. */
isomt_status context_prepare(isomt_context *context);
isomt_status context_prepare_team(isomt_context *context);

isomt_status status_of_engine(engine_status status);
isomt_status status_of_draw(random_status status);

/* Points *cpus at a CPU for each thread, or at NULL if none is to be pinned. */
isomt_status placement_choose(placement *place, const int **cpus, unsigned threads);

/* The usable physical cores, within the CPU quota and OpenMP's variables. Only for a model may they
 * be more than there really are. */
isomt_status placement_cores(placement *place, unsigned *cores, bool modelled);
