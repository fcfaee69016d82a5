/* What operations on one prime share: its field, the costs, the team and the working memory. */
#pragma once

#include "backend.h"
#include "degree_plan.h"
#include "field_counting.h"
#include "random_source.h"
#include "rounds.h"
#include "sharing_costs.h"
#include "team.h"

/* A random_status converts to this by a cast. */
typedef enum engine_status {
    ENGINE_OK = RANDOM_OK,
    ENGINE_RANDOM_FAILED = RANDOM_FAILED,
    ENGINE_RANDOM_STUCK = RANDOM_STUCK,
    ENGINE_NO_MEMORY,
    ENGINE_CANCELLED,
} engine_status;

/* Which of a back end's fields an engine computes in. */
typedef enum field_choice {
    FIELD_BY_COSTS,
    FIELD_IN_LANES, /* the back end's usual field, whether or not it has lanes */
    FIELD_1X8,      /* it must have that one */
    FIELD_CHOICES
} field_choice;

typedef struct engine_options {
    const backend *arithmetic;
    isogeny_formula formula;
    strategy_kind strategy;
    unsigned workers;
    field_tally *tally; /* if set, one worker counts into it and plans for the fewest products */
    codomain_method codomain;
    bool use_simba;
    simba split;                /* a 0 in it is the key space's own figure */
    const routine_costs *tuned; /* if set, they replace the built-in ones; read when it is made */
    bool simd_batch;            /* with lanes, in Fp and on one worker: each lane is an instance */
    field_choice layout;
    const own_tree *own;         /* if set, walks take it where it has their steps */
    bool dry_run;                /* plans are for all the workers, but the caller runs them alone */
    thread_source threads;       /* if zero, the team starts its own */
    struct cancellation *cancel; /* or NULL */
    const backend *stand_in; /* if set, it computes in place of `arithmetic`. It has no lanes. */
    const backend *for_solos[2]; /* if set, they replace `arithmetic` in engine_solo */
} engine_options;

typedef struct engine {
    engine_options options;
    void *room;       /* the back end's */
    limb *lanes_room; /* for a stand-in's emulated lanes */
    counting_field counting;
    const field *F;
    routine_costs costs;       /* of F */
    routine_costs given_costs; /* of the back end, whichever of its fields F is */
    bool in_1x8;               /* plans are for the 1x8-way field */
    team *workers;
    /* Set by the owner before an operation, as for team_run. */
    const topology *machine;
    const int *cpus;
    const struct graph_watcher *watcher; /* or NULL */
    double serial_cost;                  /* modelled, of the work since the latest graph */

    limb *memory;
    size_t memory_words, used_words;
    size_t capacity_words; /* of which only memory_words have ever been given out */

    struct engine *solos[MAX_WORKERS][2];     /* see engine_solo */
    struct engine *in_layouts[FIELD_CHOICES]; /* see engine_in_layout */
    /* Of a solo engine: the csidh or bsidh that runs on it, and that is destroyed with it. */
    void *protocol;
    void (*destroy_protocol)(void *protocol);
} engine;

/* A back end's costs for this prime on this CPU. */
routine_costs built_in_costs(const backend *b, const limb *p, size_t bits, unsigned degree);

/* For Fp, or with degree 2 for Fp2. The back end or its stand-in must run here, and have no lanes
 * if it is to count. NULL if memory runs out. */
engine *engine_create(const limb *p, size_t bits, unsigned degree, engine_options options);
void engine_destroy(engine *e);

/* Independent operations need no hand-overs, so each runs whole on one worker, on a one-worker
 * engine that `e` keeps for it: one for single operations, and one for SIMD batches. These share
 * nothing, so a worker may ask for its own, plan and allocate while the team runs. NULL if memory
 * runs out. */
engine *engine_solo(engine *e, unsigned worker, bool simd_batch);

/* The lanes of a solo engine for SIMD batches. */
unsigned engine_batch_lanes(const engine *e);

/* A one-worker engine that `e` keeps for probes of one of its back end's fields. NULL if memory
 * runs out. */
engine *engine_in_layout(engine *e, field_choice layout);

/* Memory for an arena, to be freed with `free`. NULL if there is none. */
limb *aligned_limbs(size_t words);

typedef struct memory_part {
    limb **start;
    size_t words;
} memory_part;

/* The limbs that the parts take, each on cache lines of its own; and shares that many out. */
size_t memory_words(const memory_part *parts, size_t count);
void memory_share(limb *memory, const memory_part *parts, size_t count);

/* Shares the working memory out, growing it if need be. Its contents are lost. Not while a graph
 * runs. */
bool engine_memory(engine *e, const memory_part *parts, size_t count);
arena engine_scratch(engine *e); /* curve_scratch_words of it, which it always has */

/* The primary thread's part of an operation: its serial work, and the graphs that it hands over. */
typedef engine_status engine_operation(void *state);

/* Whether the operation should stop. It takes the engine, and so serves as a callback. */
bool engine_is_cancelled(void *e);

/* The status of a step that may have been cut short without knowing it. */
engine_status unless_cancelled(engine *e, engine_status status);

/* Runs an operation on the team, then wipes the working memory. */
engine_status engine_run(engine *e, engine_operation *operation, void *state);

/* Sets up all that walks need but what is particular to them: `points`, `clear` and so on. */
void engine_walk_setting(const engine *e, walk_setting *setting);
