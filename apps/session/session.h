/* One run of a program: its options as library values, and the context that they describe. */
#pragma once

#include <isomt/params.h>

#include "command_line.h"

struct session {
    const program *self;
    char *const *words; /* the command line */
    arguments args;
    /* From the options or their defaults, until a key says otherwise. */
    const isomt_params *params;
    const isomt_keyspace *keyspace; /* NULL for B-SIDH */
    const char *keyspace_asked;     /* by --keyspace or an alias; else NULL */
    isomt_params *loaded;           /* a file's set, which the session owns; else NULL */
    struct json_t *params_file;     /* what --params read, if that is a file */
    isomt_side side;
    isomt_backend backend;
    isomt_formula formula;
    isomt_strategy strategy;
    isomt_codomain codomain;
    uint32_t simba_batches, simba_merge_after;
    isomt_key_kind public_kind; /* that the options ask for; see public_kind_of */
    isomt_pinning pinning;
    unsigned threads;
    bool modelled;    /* contexts made from now on are for dry runs, with any number of threads */
    bool one_request; /* its team is the library's own, which starts 0.4 ms sooner than OpenMP's */
    size_t cpu_count;
    int cpus[ISOMT_MAX_THREADS];
    uint8_t *seed;
    size_t seed_size;
    struct json_t *tuning;   /* --tuning's file, or NULL */
    struct json_t *own_tree; /* --strategy-file's, or NULL */
    isomt_side only_side;    /* if not 0, the command walks on no other */
    struct trace *trace;     /* or NULL */
    isomt_context *context;
};

/* By the library's numbers; each list ends with NULL. */
extern const char *const formula_names[], *const strategy_names[];
extern const char *const codomain_names[], *const pinning_names[];

static inline bool has_sides(const session *s) {
    return isomt_params_family(s->params) == ISOMT_FAMILY_BSIDH;
}

static inline bool has_dctidh(const session *s) {
    return s->keyspace && isomt_keyspace_public_kind(s->keyspace) == ISOMT_KEY_PUBLIC_U;
}

/* Of the public keys that the session's key space makes. */
static inline isomt_key_kind public_kind_of(const session *s) {
    return s->public_kind == ISOMT_KEY_PUBLIC && has_dctidh(s) ? ISOMT_KEY_PUBLIC_U
                                                               : s->public_kind;
}

static inline const char *side_name(isomt_side side) {
    return side == ISOMT_SIDE_A ? "a" : "b";
}

static inline const char *strategy_in(const session *s) {
    return s->own_tree ? "file" : strategy_names[isomt_context_strategy(s->context)];
}

static inline const char *backend_in(const isomt_context *context) {
    return isomt_backend_name(isomt_context_backend(context));
}

/* Reads the options, and the files that they name. */
void session_begin(session *s);

/* Writes the trace, which a command that fails therefore lacks, and frees what the session owns. */
void session_end(session *s);

/* The session's context, made at the first call. Only `with_team` looks for cores. */
isomt_context *session_context(session *s, bool with_team);

/* The same for one operation, whose rounds then count as progress. */
isomt_context *session_context_with_progress(session *s, bool with_team);

/* A new context with the session's options on so many threads, which is not traced. */
isomt_context *session_context_for(const session *s, unsigned threads);

/* Those in the affinity mask; and the physical cores among them, within the CPU quota. */
unsigned usable_cpus(const session *s);
unsigned usable_cores(const session *s);

/* A new context with the fastest one-thread options for the same back end. */
isomt_context *session_baseline(const session *s);

/* `auto` may take another back end for another team, and a speed-up must compare like with like. So
 * this gives all of the session's contexts the one that `of` has. */
void session_keep_backend(session *s, const isomt_context *of, bool for_batches);
