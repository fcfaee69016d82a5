/* The check is a product tree, whose subtrees are tasks. The search first sieves its candidates by
 * pairings, one in each lane of each worker, and checks those that pass in ascending order. */
#include "point_check.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "curve.h"
#include "elligator.h"
#include "full_order.h"
#include "graph_run.h"
#include "pairing_sieve.h"
#include "simd.h"

enum {
    SIDES = 2,
    SHARES_PER_WORKER = 4,
    MOST_SHARES = 64,
    SHORTEST_SHARE = 4,
    FIRST_INPUT = 2,
    MAX_INPUTS = 1 << 14, /* even with the 512 least degrees, one input in 60 will do */
    /* Miller's loop takes about 14 products for each bit of the sieved degrees, and the final power
     * 1.4 for each bit of p. This ratio of the two lengths keeps the loop the smaller part. */
    BITS_PER_SIEVED_BIT = 20,
    MOST_SIEVED_BITS = SIEVE_LIMBS * LIMB_BITS - MAX_DEGREE_BITS - 1,
};

/* Task k makes node k's points, as its parent's times the factors in `removed`. A leaf goes on to
 * search them for the degrees in `kept`. Node s < SIDES clears the cofactor on side s. */
typedef struct tree_node {
    uint32_t parent;
    span sides, kept, removed;
    bool leaf;
} tree_node;

struct point_check {
    engine *e;
    group_order order;          /* stops at the first missing degree */
    const multiplier **factors; /* the needed degrees, then all other factors with chains */
    uint32_t needed, sieved, node_count;
    tree_node nodes[SIDES + 2 * SIDES * MOST_SHARES];
    schedule tree, sieve_setup, sieving;
    pairing_sieve sieves[SIDES]; /* each made from its side's point, and for the other's */

    /* Of the run under way. */
    atomic_bool failed;
    const limb *A, *given; /* a search is given no input */
    uint64_t next_input, input_limit, found;
    instance_mask passed[MAX_WORKERS]; /* by task of the sieving */
    limb *E, *points, *scratch;
};

static bool has_ended(void *check) {
    point_check *c = check;
    return atomic_load_explicit(&c->failed, memory_order_relaxed) || engine_is_cancelled(c->e);
}

static factor_list factors_in(const point_check *c, span range) {
    return (factor_list){c->factors + range.from, span_size(range), NULL};
}

static double bits_in(const point_check *c, span range) {
    double bits = 0;
    for (uint32_t i = range.from; i < range.to; i++)
        bits += c->factors[i]->bits;
    return bits;
}

static double xmul_cost(const point_check *c, const cost_model *model, span range, span sides) {
    double cost = 0;
    for (uint32_t i = range.from; i < range.to; i++)
        cost += cost_xmul(model, c->factors[i], span_size(sides));
    return cost;
}

/* Halves by bits. The smaller degrees then have the deeper tree, so their tasks cost more and run
 * first. Those are the degrees that most bad inputs lack, and a missing one ends the run. */
static uint32_t middle_of(const point_check *c, span range) {
    uint32_t middle = range.from + 1;
    while (middle + 1 < range.to &&
           bits_in(c, (span){range.from, middle}) < bits_in(c, (span){middle, range.to}))
        middle++;
    return middle;
}

/* A leaf's search takes its degrees once for each level of its tree. */
static void add_node(point_check *c, task_graph *graph, const cost_model *model, tree_node node,
                     uint32_t shares) {
    const uint32_t index = c->node_count++;
    const span kept = node.kept;
    node.leaf = shares == 1 || span_size(kept) < 2 * SHORTEST_SHARE;
    c->nodes[index] = node;
    const double levels = node.leaf ? log2(span_size(kept)) : 0;
    graph_add(graph, (float)(model->routines.task + xmul_cost(c, model, node.removed, node.sides) +
                             levels * xmul_cost(c, model, kept, node.sides)));
    if (node.parent == NO_TASK)
        graph_after_all(graph, node.sides.from, node.sides.to);
    graph_after(graph, node.parent);
    if (node.leaf)
        return;
    const span low = {kept.from, middle_of(c, kept)}, high = {low.to, kept.to};
    add_node(c, graph, model, (tree_node){index, node.sides, low, .removed = high}, shares / 2);
    add_node(c, graph, model, (tree_node){index, node.sides, high, .removed = low},
             shares - shares / 2);
}

static double clearing_cost(const point_check *c, const cost_model *model, uint32_t from) {
    const parameter_set *params = c->order.params;
    return cost_doublings(model, unchained_steps(params)) +
           xmul_cost(c, model, (span){from, (uint32_t)params->factor_count}, (span){0, 1});
}

/* In lanes two points cost about as much as one, so there the sides share their tasks. */
static bool plan_tree(point_check *c, const cost_model *model) {
    const unsigned workers = c->e->options.workers, together = model->routines.lanes > 1 ? 2 : 1;
    const uint32_t shares =
        workers == 1 ? 1 : MIN(MOST_SHARES, SHARES_PER_WORKER * workers * together / SIDES);
    const span others = {c->needed, (uint32_t)c->order.params->factor_count};
    task_graph graph = {0};
    for (uint32_t side = 0; side < SIDES; side++) {
        c->nodes[c->node_count++] = (tree_node){NO_TASK, {side, side + 1}, .removed = others};
        graph_add(&graph, (float)clearing_cost(c, model, c->needed));
    }
    for (uint32_t side = 0; side < SIDES; side += together)
        add_node(c, &graph, model,
                 (tree_node){NO_TASK, {side, side + together}, .kept = {0, c->needed}}, shares);
    return schedule_init(&c->tree, &graph);
}

static bool plan_independent(schedule *order, uint32_t tasks, double cost) {
    task_graph graph = {0};
    for (uint32_t i = 0; i < tasks; i++)
        graph_add(&graph, (float)cost);
    return schedule_init(order, &graph);
}

static size_t sieved_bits(const point_check *c) {
    return (size_t)bits_in(c, (span){0, c->sieved}) + 2;
}

/* The costs count products roughly; they order nothing, and serve only the model. */
static bool plan_search(point_check *c, const cost_model *model) {
    const routine_costs *k = &model->routines;
    const size_t bits = c->order.params->bits;
    while (c->sieved < c->needed && bits_in(c, (span){0, c->sieved}) <
                                        fmin(MOST_SIEVED_BITS, (double)bits / BITS_PER_SIEVED_BIT))
        c->sieved++;
    const double loop = (double)sieved_bits(c) * k->mul, sides = k->lanes > 1 ? SIDES : 1.3;
    return plan_independent(&c->sieve_setup, SIDES, clearing_cost(c, model, 0) + 50 * loop) &&
           plan_independent(&c->sieving, c->e->options.workers,
                            sides * (20 * loop + 1.4 * (double)bits * k->mul + k->lanes * k->gcd));
}

point_check *point_check_create(engine *e, const group_order *order,
                                const csidh_keyspace *keyspace) {
    const size_t n = order->params->factor_count;
    point_check *c = calloc(1, sizeof *c + (1 + SIDES) * n * sizeof(void *));
    cost_model *model = c ? malloc(sizeof *model) : NULL;
    if (!model) {
        free(c);
        return NULL;
    }
    c->e = e, c->order = *order;
    c->order.stop = has_ended, c->order.stop_state = c;
    c->factors = (const multiplier **)(c + 1);
    for (size_t i = 0, last = n; i < n; i++) {
        const bool needed = i < order->params->degrees && needs_degree(keyspace, i);
        c->factors[needed ? c->needed++ : --last] = order->chains[i];
    }
    cost_model_init(model, e->costs);
    const bool planned = plan_tree(c, model) && plan_search(c, model);
    free(model);
    if (planned)
        return c;
    point_check_destroy(c);
    return NULL;
}

void point_check_destroy(point_check *c) {
    if (!c)
        return;
    schedule_free(&c->tree);
    schedule_free(&c->sieve_setup);
    schedule_free(&c->sieving);
    free(c);
}

/* With a bit to spare for rounding. */
bool point_check_proves_curve(const point_check *c) {
    return bits_in(c, (span){0, c->needed}) > (double)c->order.params->bits / 2 + 3;
}

static size_t point_words(const field *F) {
    return arena_round(2 * F->words);
}

static point *point_of(const point_check *c, uint32_t node, uint32_t side) {
    return (point *)(c->points + (node * SIDES + side) * point_words(c->e->F));
}

static size_t scratch_words(const field *F) {
    return arena_round(curve_scratch_words(F) + sieve_scratch_words(F));
}

static arena scratch_of(const point_check *c, unsigned worker) {
    const size_t words = scratch_words(c->e->F);
    return (arena){c->scratch + worker * words, c->scratch + (worker + 1) * words};
}

static void run_node(void *job, uint32_t task, unsigned worker) {
    point_check *c = job;
    const tree_node *node = &c->nodes[task];
    const field *F = c->e->F;
    const curve *E = (const curve *)c->E;
    const arena scratch = scratch_of(c, worker);
    const size_t count = span_size(node->sides);
    const xmul_method method = c->e->costs.xmul[count - 1];
    point *const points[] = {point_of(c, task, 0), point_of(c, task, 1)};
    point *const *P = points + node->sides.from;
    if (has_ended(c))
        return;
    if (task < SIDES)
        order_clear_from(&c->order, *P, E, c->order.params->factor_count, scratch);
    for (uint32_t side = node->sides.from; task >= SIDES && side < node->sides.to; side++)
        point_copy(F, point_of(c, task, side),
                   point_of(c, node->parent == NO_TASK ? side : node->parent, side));
    xmul(F, method, P, count, E, factors_in(c, node->removed), scratch);
    if (node->leaf &&
        first_missing_degree_var(&c->order, method, P, count, E, factors_in(c, node->kept),
                                 scratch) < span_size(node->kept))
        atomic_store_explicit(&c->failed, true, memory_order_relaxed);
}

static task_label label_of(const point_check *c, const char *detail, span degrees) {
    return (task_label){"xmul", detail, c->factors[degrees.from]->value,
                        c->factors[degrees.to - 1]->value, -1};
}

static task_label label_node(const void *job, uint32_t task) {
    const point_check *c = job;
    return label_of(c, "points of full order",
                    task < SIDES ? (span){0, c->needed} : c->nodes[task].kept);
}

static task_label label_sieve(const void *job, uint32_t task) {
    const point_check *c = job;
    (void)task;
    return label_of(c, "pairings", (span){0, c->sieved});
}

static void place_points(point_check *c, const limb *u, arena scratch) {
    c->e->serial_cost += c->e->costs.gcd;
    elligator(c->e->F, point_of(c, 0, 0), point_of(c, 1, 1), (const curve *)c->E, u, scratch);
}

static void place_small_input(point_check *c, uint64_t u) {
    arena scratch = scratch_of(c, 0);
    const limb *plain = plain_take(c->e->F, &scratch, u);
    place_points(c, plain, scratch);
}

/* For the points in place. */
static engine_status run_tree(point_check *c, bool *good) {
    const engine_status status =
        engine_execute(c->e, &(graph_job){&c->tree, run_node, label_node, c, NULL});
    *good = !atomic_exchange(&c->failed, false);
    return status;
}

static void set_up_sieve(void *job, uint32_t side, unsigned worker) {
    point_check *c = job;
    const size_t n = c->order.params->factor_count;
    pairing_sieve *sieve = &c->sieves[side];
    sieve->factors = memcpy(c->factors + (1 + side) * n, c->factors, n * sizeof(void *));
    sieve->degrees = c->sieved;
    sieve_init_var(sieve, &c->order, point_of(c, side, side), (const curve *)c->E,
                   scratch_of(c, worker));
}

/* Past the limit, lanes repeat the last input. */
static void sieve_inputs(void *job, uint32_t task, unsigned worker) {
    point_check *c = job;
    const field *F = c->e->F, *W = F->vector;
    arena scratch = scratch_of(c, worker);
    limb *inputs = plain_take(W, &scratch, 0);
    curve *E = curve_take(W, &scratch);
    point *const T[] = {point_take(W, &scratch), point_take(W, &scratch)};
    for (unsigned i = 0; i < F->lanes; i++)
        inputs[i * F->mod.plain_limbs] =
            MIN(c->next_input + (uint64_t)task * F->lanes + i, c->input_limit - 1);
    for (size_t i = 0; i < 2; i++) {
        fe *constant = &E->a + i * W->words;
        fe_copy(W, constant, lanes_broadcast(F, constant, (const fe *)c->E + i * F->words), 1);
    }
    elligator(W, T[0], T[1], E, inputs, scratch);
    instance_mask passed = {0};
    for (unsigned i = 0; i < F->lanes; i++)
        passed = mask_or(passed, mask_for_instance(i, CT_TRUE));
    for (size_t side = 0; side < SIDES && passed.bytes != 0; side++)
        passed =
            mask_and(passed, sieve_passes_var(&c->sieves[1 - side], &c->order, T[side], scratch));
    c->passed[task] = passed;
}

static engine_status try_next_inputs(point_check *c) {
    const unsigned lanes = c->e->F->lanes;
    engine_status status =
        engine_execute(c->e, &(graph_job){&c->sieving, sieve_inputs, label_sieve, c, NULL});
    for (uint32_t i = 0; i < c->sieving.count * lanes && status == ENGINE_OK && c->found == 0 &&
                         c->next_input < c->input_limit;
         i++, c->next_input++) {
        if (!mask_at(c->passed[i / lanes], i % lanes))
            continue;
        bool good;
        place_small_input(c, c->next_input);
        status = run_tree(c, &good);
        c->found = good ? c->next_input : 0;
    }
    return status;
}

static engine_status run_search(point_check *c) {
    const modulus *mod = &c->e->F->mod;
    c->input_limit = mod->bits > LIMB_BITS ? MAX_INPUTS : MIN(MAX_INPUTS, mod->p[0] - 1);
    c->next_input = FIRST_INPUT;
    place_small_input(c, FIRST_INPUT);
    engine_status status =
        engine_execute(c->e, &(graph_job){&c->sieve_setup, set_up_sieve, label_sieve, c, NULL});
    while (status == ENGINE_OK && c->found == 0 && c->next_input < c->input_limit)
        status = try_next_inputs(c);
    return status;
}

static engine_status run_operation(void *operation) {
    point_check *c = operation;
    curve_load(c->e->F, (curve *)c->E, c->A);
    if (!c->given)
        return run_search(c);
    bool good;
    place_points(c, c->given, scratch_of(c, 0));
    const engine_status status = run_tree(c, &good);
    c->found = good;
    return status;
}

static engine_status run(point_check *c, const limb *A, const limb *given) {
    const field *F = c->e->F;
    const size_t constants = given ? 0 : sieve_words(F, sieved_bits(c));
    limb *first, *second;
    const memory_part parts[] = {
        {&c->scratch, c->e->options.workers * scratch_words(F)},
        {&c->E, 2 * F->words},
        {&c->points, (size_t)c->node_count * SIDES * point_words(F)},
        {&first, constants},
        {&second, constants},
    };
    c->A = A, c->given = given, c->found = 0;
    if (!engine_memory(c->e, parts, sizeof parts / sizeof *parts))
        return ENGINE_NO_MEMORY;
    c->sieves[0].constants = (fe *)first, c->sieves[1].constants = (fe *)second;
    return engine_run(c->e, run_operation, c);
}

engine_status point_check_run_var(point_check *c, bool *good, const limb *A, const limb *u) {
    const bool accepted = elligator_accepts(c->e->F, u) != 0;
    const engine_status status = accepted ? run(c, A, u) : ENGINE_OK;
    *good = accepted && status == ENGINE_OK && c->found != 0;
    return status;
}

engine_status point_check_search_var(point_check *c, uint64_t *u, const limb *A) {
    const engine_status status = run(c, A, NULL);
    *u = status == ENGINE_OK ? c->found : 0;
    return status;
}
