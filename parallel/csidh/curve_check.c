#include "curve_check.h"

#include <math.h>
#include <stdlib.h>

#include "graph_run.h"

/* A point lacks a factor l with chance 1/l, so two more than a proof needs nearly always do. */
enum { MOST_SHARES = 32, SPARE_FACTORS = 2, SHORTEST_SHARE = 4 };

/* Its point is its parent's times the factors in `removed`. Task k makes node k's point, and in a
 * leaf goes on to search the factors in `kept`. */
typedef struct tree_node {
    uint32_t parent;
    span kept, removed;
    bool leaf;
    curve_verdict verdict;
} tree_node;

struct curve_check {
    engine *e;
    const group_order *order;
    tree_node nodes[2 * MOST_SHARES];
    uint32_t node_count;
    schedule tasks;

    /* Of the run under way. */
    const limb *A;
    limb *E, *points, *scratch;
    limb *divisors; /* one for each leaf, by node */
    curve_verdict verdict;
};

static double bits_of(const group_order *order, span factors) {
    const parameter_set *params = order->params;
    double bits = 0;
    for (size_t i = factors.from; i < factors.to; i++)
        bits += i < params->factor_count
                    ? order->chains[i]->bits
                    : (double)limbs_bit_length_var(params->large_factors +
                                                       (i - params->factor_count) * params->limbs,
                                                   params->limbs) -
                          1;
    return bits;
}

/* A search takes its factors' bits once for each level of its tree. */
static float cost_of(const curve_check *c, const tree_node *node) {
    const routine_costs *k = &c->e->costs;
    const double per_bit = k->lanes > 1 ? ladder_step_cost(k, false) : 1.5 * cost_curve_step(k);
    const double levels = node->leaf ? log2(span_size(node->kept)) : 0;
    return (float)(k->task + per_bit * (bits_of(c->order, node->removed) +
                                        levels * bits_of(c->order, node->kept)));
}

static void add_node(curve_check *c, task_graph *graph, tree_node node, uint32_t shares) {
    const uint32_t index = c->node_count++;
    const span kept = node.kept;
    node.leaf = shares == 1 || span_size(kept) < 2 * SHORTEST_SHARE;
    c->nodes[index] = node;
    graph_add(graph, cost_of(c, &node));
    graph_after(graph, node.parent);
    if (node.leaf)
        return;
    const uint32_t lower_shares = shares / 2;
    const double lower_bits = bits_of(c->order, kept) * lower_shares / shares;
    span low = {kept.from, kept.from + 1};
    while (low.to + 1 < kept.to && bits_of(c->order, low) < lower_bits)
        low.to++;
    const span high = {low.to, kept.to};
    add_node(c, graph, (tree_node){index, low, .removed = high}, lower_shares);
    add_node(c, graph, (tree_node){index, high, .removed = low}, shares - lower_shares);
}

curve_check *curve_check_create(engine *e, const group_order *order) {
    curve_check *c = calloc(1, sizeof *c);
    if (!c)
        return NULL;
    c->e = e;
    c->order = order;
    const unsigned workers = e->options.workers;
    span used = {(uint32_t)odd_factor_count(order->params),
                 (uint32_t)odd_factor_count(order->params)};
    for (double bits = 0; used.from > 0 && bits <= (double)order->params->bits / 2 + 2; used.from--)
        bits += bits_of(order, (span){used.from - 1, used.from});
    used.from -= used.from < SPARE_FACTORS ? used.from : SPARE_FACTORS;

    task_graph graph = {0};
    add_node(c, &graph, (tree_node){NO_TASK, used, .removed = {0, used.from}},
             workers < MOST_SHARES ? workers : MOST_SHARES);
    const bool planned = schedule_init(&c->tasks, &graph) &&
                         schedule_judge(&c->tasks, workers, sharing_costs(&e->costs),
                                        c->tasks.work - (workers > 1 ? e->costs.region : 0));
    if (planned)
        return c;
    curve_check_destroy(c);
    return NULL;
}

void curve_check_destroy(curve_check *c) {
    if (c)
        schedule_free(&c->tasks);
    free(c);
}

static point *point_of(const curve_check *c, uint32_t node) {
    return (point *)(c->points + node * arena_round(2 * c->e->F->words));
}

static limb *divisor_of(const curve_check *c, uint32_t node) {
    return c->divisors + node * arena_round(plain_words(c->e->F));
}

static arena scratch_of(const curve_check *c, unsigned worker) {
    const size_t words = arena_round(curve_scratch_words(c->e->F));
    return (arena){c->scratch + worker * words, c->scratch + (worker + 1) * words};
}

static void run_task(void *job, uint32_t task, unsigned worker) {
    curve_check *c = job;
    tree_node *node = &c->nodes[task];
    point *P = point_of(c, task);
    const curve *E = (const curve *)c->E;
    if (node->parent != NO_TASK)
        point_copy(c->e->F, P, point_of(c, node->parent));
    order_multiply(c->order, P, E, node->removed.from, node->removed.to, scratch_of(c, worker));
    if (node->leaf)
        node->verdict = validate_search_var(c->order, divisor_of(c, task), P, E, node->kept.from,
                                            node->kept.to, scratch_of(c, worker));
}

static task_label label_task(const void *job, uint32_t task) {
    const curve_check *c = job;
    const parameter_set *params = c->order->params;
    const tree_node *node = &c->nodes[task];
    const span factors = node->leaf ? node->kept : node->removed;
    task_label label = {"xmul", "validation", params->factors[params->degrees - 1], 1, -1};
    for (size_t i = factors.from; i < factors.to && i < params->factor_count; i++) {
        label.least = params->factors[i] < label.least ? params->factors[i] : label.least;
        label.most = params->factors[i] > label.most ? params->factors[i] : label.most;
    }
    label.least = label.least < label.most ? label.least : label.most;
    return label;
}

static engine_status check_curve(void *operation) {
    enum { SYMBOLS = 4 };
    curve_check *c = operation;
    curve *E = (curve *)c->E;
    arena scratch = scratch_of(c, 0);
    c->verdict = validate_begin_var(c->order, E, point_of(c, 0), c->A, scratch);
    const engine_status status =
        c->verdict == CURVE_UNDECIDED
            ? engine_execute(c->e, &(graph_job){&c->tasks, run_task, label_task, c, NULL})
            : ENGINE_OK;
    if (status != ENGINE_OK)
        return status;
    limb *divisor = plain_take(c->e->F, &scratch, 1);
    for (uint32_t i = 0; c->verdict == CURVE_UNDECIDED && i < c->node_count; i++)
        if (c->nodes[i].leaf)
            c->verdict = c->nodes[i].verdict == CURVE_UNDECIDED
                             ? validate_join_var(c->order, divisor, divisor_of(c, i), scratch)
                             : c->nodes[i].verdict;
    c->verdict = validate_end_var(c->order, c->verdict, E, scratch);
    c->e->serial_cost += SYMBOLS * c->e->costs.gcd;
    return ENGINE_OK;
}

engine_status curve_check_run_var(curve_check *c, curve_verdict *verdict, const limb *A) {
    const field *F = c->e->F;
    const memory_part parts[] = {
        {&c->scratch, c->e->options.workers * arena_round(curve_scratch_words(F))},
        {&c->E, 2 * F->words},
        {&c->divisors, c->node_count * arena_round(plain_words(F))},
        {&c->points, c->node_count * arena_round(2 * F->words)},
    };
    if (!engine_memory(c->e, parts, sizeof parts / sizeof *parts))
        return ENGINE_NO_MEMORY;
    c->A = A;
    const engine_status status = c->tasks.alone ? check_curve(c) : engine_run(c->e, check_curve, c);
    engine_show_serial(c->e);
    *verdict = c->verdict;
    return unless_cancelled(c->e, status);
}
