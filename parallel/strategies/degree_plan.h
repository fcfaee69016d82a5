/* How isogenies of one degree are computed, and cut into tasks, for given costs and workers. */
#pragma once

#include "index_search.h"
#include "own_tree.h"
#include "strategy.h"

typedef enum codomain_method {
    CODOMAIN_AUTO, /* Edwards's, or the triple's where there is one and that is cheaper */
    CODOMAIN_EDWARDS,
    CODOMAIN_MONTGOMERY, /* needs Velu's formulas */
    /* These take it from the images of auxiliary points, and have no xISOG. */
    CODOMAIN_TWO_TORSION, /* the first is a point of order 2 */
    CODOMAIN_TRIPLE,
} codomain_method;

/* What a stored node is multiplied by, so that it loses a step's degree whatever the step does. */
typedef enum clearing {
    CLEAR_NOTHING,  /* every step is real, and kills the degree */
    CLEAR_OPPOSITE, /* the point on the other side than the kernel */
    CLEAR_ALL,      /* a step may be a dummy */
} clearing;

typedef struct walk_setting {
    cost_model model;
    isogeny_formula formula;
    codomain_method codomain;
    unsigned workers;
    unsigned points; /* in an inner node: 1, or 2 for the curve and its twist */
    clearing clear;
    const own_tree *own; /* or NULL */
    bool unsorted_root;  /* a task must find which of the root's two points is on the twist */
    /* No masked rows; and no ladders, whose leading steps are dummies on a secret product. */
    bool dummy_free;
    unsigned auxiliary_points; /* points that are pushed through every step */
    bool auxiliary_fix_curve;  /* they are three: P, Q and P - Q */
    uint32_t last_from; /* if not 0, the degrees from here on come when few nodes are left stored */
    uint32_t last_degree; /* if not 0, only the last step has this degree */
    unsigned
        pushed; /* if not 0, index systems are chosen for so many points, and not for a guess */
    bool indices_as_for_one; /* worker, and not easy to cut */
} walk_setting;

/* A pair of resultants as one task, or as `chunks` tasks and one that joins them. */
typedef struct cut {
    uint32_t chunks;
    bool by_item; /* the codomain's two resultants are separate tasks too */
} cut;

typedef struct degree_plan {
    const multiplier *chain;
    index_system ijk;
    uint32_t chunk_count;
    kps_chunk *chunks;
    cut codomain;
    bool powers_apart;      /* a task of their own raises the curve's constants to the degree */
    codomain_method method; /* never AUTO */
    cut urgent, patient;    /* for the node that the next step needs, and for the others */
    cut crowded;            /* for several of those in one pass */
    step_cost cost;
} degree_plan;

static inline bool recovers_codomain(const degree_plan *plan) {
    return plan->method >= CODOMAIN_TWO_TORSION;
}

/* What that costs, once the auxiliary points are there. */
double cost_recovery(const cost_model *model, const degree_plan *plan);

enum { MAX_CUTS = 64 };

/* `chain`, of 4 or a prime that may be hidden, must outlive the plan. Returns false if memory
 * runs out; the plan must be freed even then. */
bool degree_plan_init(degree_plan *plan, walk_setting *setting, const multiplier *chain);
void degree_plan_free(degree_plan *plan);

effort xmul_effort(const multiplier *chain, const walk_setting *setting, uint32_t points);

/* Whether each point of a node gets its own tasks. */
bool points_go_apart(const walk_setting *setting);
