/* What the three files that turn a walk's tree into its task graph share. */
#pragma once

#include "walk_plan.h"

typedef struct node {
    uint32_t slot, points;
    uint32_t writer[2]; /* the latest task that writes each point */
    span steps;
} node;

typedef struct builder {
    const walk_spec *spec;
    walk_setting *setting;
    walk_plan *plan;
    task_graph graph;
    node *stored; /* the auxiliary points, then a stack */
    uint32_t stored_count;
    uint32_t listed;     /* entries of slot_list */
    uint32_t curve_task; /* that makes the latest curve */
    uint32_t sides_task;
    span *step_tasks; /* by step, the tasks that write or read its table */
    span kps_tasks;   /* of the current step */
    span barrier;     /* per curve: the tasks that the next chains wait for */
} builder;

/* ---- walk_graph.c ---- */

uint32_t add_task(builder *b, walk_task task);

static inline void after_all(builder *b, span tasks) {
    graph_after_all(&b->graph, tasks.from, tasks.to);
}

static inline bool per_curve(const builder *b) {
    return b->spec->strategy == STRATEGY_PER_CURVE;
}

/* ---- walk_multiples.c: the scalar multiplications ---- */

/* Makes `child` the parent, on the given step's curve, times `factors`. */
void add_multiple(builder *b, node *child, node parent, uint32_t step, span factors, bool stored);

/* The node for `steps`: the parent, on its curve, times `factors`. Per curve, a stored node loses
 * those one at a time instead. */
node add_child(builder *b, const node *parent, span steps, span factors, bool stored);

/* A child on the way to the next kernel. */
node add_descent(builder *b, const node *parent, span steps, span factors);

/* The given points times the cofactor. Nothing else can run meanwhile. */
node add_root(builder *b);

/* Or each side's point becomes the node for its own steps. The second is stored. */
node add_sides(builder *b);

/* ---- walk_isogenies.c ---- */

void add_kps(builder *b, uint32_t step, const node *leaf);

/* What follows KPS: the codomain, and the images of the stored nodes. */
void add_isogeny(builder *b, uint32_t step, const node *leaf);
