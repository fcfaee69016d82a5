/* For experiments: task graphs, costs, isogenies by degree, and the search for bounds. A task graph
 * is the work of one round, cut into tasks that wait for each other's results. A modelled time
 * comes from the cost model, and not from a clock.
 *
 * The rules of isomt.h hold. Structures never change; new figures get new functions. */
#ifndef ISOMT_LAB_H
#define ISOMT_LAB_H

#include <isomt/params.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* What built the library: its commit or "unknown", and its compiler flags. */
const char *isomt_commit(void);
const char *isomt_compiler_flags(void);

/* ---- Threads ---- */

/* As ISOMT_THREADS_AUTO, but for a given CSIDH key space, or for a B-SIDH side if that is NULL. */
isomt_status isomt_context_fit_threads(isomt_context *context, const isomt_keyspace *keyspace,
                                       isomt_side side);

/* As isomt_context_worker, but summed over all calls since an option last changed. `index` is below
 * the context's thread count. A worker that never took part has zeros, and the CPU -1. */
isomt_status isomt_context_worker_total(const isomt_context *context, isomt_worker *worker,
                                        unsigned index);

/* In a dry run, calls plan for all the context's threads but run on the caller's alone. An
 * observer then sees the model of a machine of any size. */
isomt_status isomt_context_set_dry_run(isomt_context *context, int on);
isomt_status isomt_context_set_rehearsal(isomt_context *context, int on); /* the same */

/* As isomt_context_set_backend, but also for a back end that this CPU lacks. Plans, modelled times
 * and results are then that back end's, while another one computes, much more slowly. Its costs
 * cannot be measured. */
isomt_status isomt_context_emulate_backend(isomt_context *context, isomt_backend backend);

/* ---- Task graphs. All that they show is public. ---- */

typedef struct isomt_span {
    unsigned worker;
    double start_ms, length_ms;
} isomt_span;

typedef struct isomt_task {
    const char *kind;   /* xmul, kps, xisog, xeval or resultant; or a whole action */
    const char *detail; /* a few words, or empty. Both strings are constants. */
    uint32_t least_degree, degree;
    isomt_span ran;      /* on the system's monotonic clock */
    isomt_span modelled; /* from the start of the graph */
    size_t follower_count;
    const uint32_t *followers; /* the tasks that wait for it, which all come later in the list */
} isomt_task;

/* One isogeny. In CTIDH its degree is secret, and lies between `least_degree` and `degree`. */
typedef struct isomt_step {
    uint32_t least_degree, degree;
    const char *method; /* velu, tree or matrix */
    uint32_t baby_steps, giant_steps;
} isomt_step;

/* A round of CSIDH, or an operation of B-SIDH. If the calling thread does work after the last
 * graph, that work is shown as a graph without tasks. */
typedef struct isomt_graph {
    double serial_ms;   /* modelled: the calling thread's work before the first task */
    double modelled_ms; /* from then to the end of the last one */
    size_t task_count, step_count;
    const isomt_task *tasks; /* most urgent first */
    const isomt_step *steps;
    /* The strategy, a binary tree over the steps: for each of its step_count - 1 inner nodes, in
     * preorder, the first step of the right subtree. */
    const uint32_t *splits;
} isomt_graph;

typedef void isomt_graph_function(void *state, const isomt_graph *graph);

/* The observer gets each graph after it has run, on the calling thread. It must not use the
 * context, or keep the graph after it returns. This slows calls; NULL ends it. */
isomt_status isomt_context_set_observer(isomt_context *context, isomt_graph_function *observer,
                                        void *state);

/* ---- Your own strategy ----
 *
 * A tree over n steps is n - 1 integers in SIKE's notation: for each inner node, in preorder, the
 * number of steps in its right subtree. All ones pushes the most points. Its order lists the steps'
 * degrees as they are walked, with a hidden degree as the largest that it can be. */

enum { ISOMT_MAX_STEPS = 9216 };

/* Every walk whose steps are all in `order` then takes this tree, pruned of the others. Other walks
 * keep the context's strategy. 0 steps remove the tree. */
isomt_status isomt_context_set_tree(isomt_context *context, const uint32_t *tree,
                                    const uint32_t *order, size_t steps);

/* The tree that the context takes for making a B-SIDH side's public key; or for a CSIDH round with
 * all the steps of a key space, which if NULL has every degree. Each list needs room for
 * ISOMT_MAX_STEPS. */
isomt_status isomt_context_tree(isomt_context *context, uint32_t *tree, uint32_t *order,
                                size_t *steps, const isomt_keyspace *keyspace, isomt_side side);

/* Writes a graph's `splits` in that notation. */
void isomt_graph_tree(uint32_t *tree, const isomt_graph *graph);

/* ---- The class group, which is known for csidh-512 only. Nothing here takes constant time. ----
 *
 * It is cyclic, and its generator g is the ideal above 3, whose exponents are (1, 0, ..., 0). */

/* Takes isomt_params_integer_size bytes. */
isomt_status isomt_csidh_class_number(uint8_t *value, size_t size, const isomt_params *params);

/* Writes short exponents that act as g^n, for isomt_csidh_action_vartime. n has up to
 * ISOMT_MAX_ELEMENT_SIZE bytes, and is not negative; for g^-n, negate the exponents. */
isomt_status isomt_csidh_reduce(isomt_context *context, int32_t *exponents, size_t count,
                                const uint8_t *n, size_t n_size);
enum { ISOMT_MAX_ELEMENT_SIZE = 8192 };

/* ---- A multiple of a public point ---- */

/* The x of [k]P on the curve A, for the point P with the given x on that curve or its twist.
 * Elements are as for isomt_isogeny, and k has up to ISOMT_MAX_ELEMENT_SIZE bytes. If the multiple
 * is infinity, *at_infinity is 1 and the result is 0. */
isomt_status isomt_xmul(isomt_context *context, uint8_t *result, uint8_t *at_infinity,
                        const uint8_t *A, const uint8_t *x, size_t size, const uint8_t *k,
                        size_t k_size);

/* ---- The costs that plans and models rest on, in nanoseconds ----
 *
 * Costs are for the context's set and back end. A new back end restores the built-in ones. */

/* The limbs that a back end needs for a prime of this size, or 0 if there is no such back end.
 * Costs that were measured for one prime serve all with as many limbs. */
size_t isomt_backend_limbs(isomt_backend backend, size_t bits);

/* 1 if the back end has routines for the width of the set's prime. 0 if it uses its slower generic
 * ones, or there is no such back end. The CPU need not be able to run it. */
int isomt_backend_specialised(isomt_backend backend, const isomt_params *params);

/* What ISOMT_BACKEND_AUTO goes by: the modelled time of one operation on so many threads, divided
 * by that of the quickest back end that runs here. It rests on the built-in costs. 0 if there is no
 * such back end; the CPU need not be able to run it. */
double isomt_backend_estimate(isomt_backend backend, const isomt_params *params, unsigned threads);
enum { ISOMT_IN_A_BATCH = 0 }; /* in place of the threads: for each of many operations */

/* Lists the costs' names, and gives NULL past the last. Later releases may add names. */
const char *isomt_cost_name(size_t index);

isomt_status isomt_context_cost(const isomt_context *context, double *ns, const char *name);

/* `ns` is from 0 to ISOMT_MAX_COST, and not 0 for "mul", "sqr", "add", "dot_term" or "task".
 * Setting "mul" scales the costs that end in "_1x8" alike, so set those after it. */
isomt_status isomt_context_set_cost(isomt_context *context, const char *name, double ns);
#define ISOMT_MAX_COST 1e9

/* These measure costs and set them, each in some hundredths of a second. The second measures "task"
 * and "planning", and if two threads can run at once also "handover", "handover_kib", "contention",
 * "wake", "wake_call" and "region". The first measures all the others, which are those of the
 * arithmetic routines. */
isomt_status isomt_context_measure_kernels(isomt_context *context);
isomt_status isomt_context_measure_team(isomt_context *context);

/* ---- One degree ---- */

/* The first four are the phases of isomt.h. xMUL and xEVAL take one point. */
typedef enum isomt_part {
    ISOMT_PART_XMUL = 0,
    ISOMT_PART_KPS = 1,
    ISOMT_PART_XISOG = 2,
    ISOMT_PART_XEVAL = 3,
    ISOMT_PART_ISOGENY = 4 /* KPS, xISOG, and the xEVAL of two points */
} isomt_part;

/* Runs a part of an isogeny `repeats` times on the team. Only that part is timed and counted, and
 * not its set-up. The degree is as for isomt_isogeny, but need not divide p + 1. */
isomt_status isomt_degree_repeat(isomt_context *context, double *ms, isomt_part part,
                                 uint32_t degree, size_t repeats);

/* ---- The search for bounds ---- */

/* A key space, as isomt_builder_add_batches takes it. Outside CTIDH every size is 1. */
typedef struct isomt_bounds {
    size_t count;
    uint32_t sizes[ISOMT_MAX_DEGREES], bounds[ISOMT_MAX_DEGREES];
    double bits;
    double cost; /* of an action, modelled: in products while counting, and else in nanoseconds */
} isomt_bounds;

typedef void isomt_bounds_function(void *state, const isomt_bounds *best);

/* Searches for the key space of a style that has at least 2^bits keys and the cheapest action on
 * this context. The style may also be "dctidh-dummy-free". `progress` is called with each
 * improvement, and may be NULL. */
isomt_status isomt_csidh_search_bounds(isomt_context *context, isomt_bounds *found,
                                       const char *style, double bits,
                                       isomt_bounds_function *progress, void *state);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
