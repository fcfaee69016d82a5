/* Independent actions, each whole on one worker's solo engine.
 *
 * Where there are lanes, the actions run in SIMD batches, with one instance in each lane. That
 * fills every lane with the fewest products, but a SIMD batch takes as long however few instances
 * it has. */
#include <stdlib.h>

#include "csidh.h"
#include "graph_run.h"

typedef struct action_list {
    csidh *group;
    limb *results;
    const csidh_request *requests;
    unsigned lanes;
    size_t simd_batches;     /* the first tasks */
    size_t instances;        /* the first actions, which those tasks share evenly */
    double *costs;           /* by task, modelled; NULL if nobody watches */
    engine_status *statuses; /* by worker: its first failure */
} action_list;

static bool add_cost(void *cost, const graph_view *view) {
    *(double *)cost += view->serial_cost + view->modelled_time;
    return true;
}

static size_t first_action(const action_list *list, size_t task) {
    return task < list->simd_batches ? task * list->instances / list->simd_batches
                                     : list->instances + task - list->simd_batches;
}

/* A step of a SIMD batch takes as long as about five on public exponents alone, which have one
 * point and fill the lanes themselves. So it pays only if those exponents are much alike. */
static bool gains_from_lanes(const csidh_request *requests, unsigned count, size_t degrees) {
    enum { STEPS_ALONE = 5 };
    uint64_t together = 0, apart = 0;
    for (size_t i = 0; requests->public_exponents && i < degrees; i++) {
        together += csidh_most_steps(requests, count, i);
        for (unsigned k = 0; k < count; k++)
            apart += csidh_most_steps(requests + k, 1, i);
    }
    return STEPS_ALONE * together <= apart;
}

static void run_task(void *job, uint32_t task, unsigned worker) {
    action_list *list = job;
    const parameter_set *params = list->group->order.params;
    const size_t first = first_action(list, task), end = first_action(list, task + 1);
    const bool in_lanes =
        task < list->simd_batches &&
        gains_from_lanes(list->requests + first, (unsigned)(end - first), params->degrees);
    const unsigned at_once = in_lanes ? (unsigned)(end - first) : 1;
    engine *solo = engine_solo(list->group->e, worker, in_lanes);
    csidh *group = csidh_on_solo(solo, params);
    if (!group) {
        list->statuses[worker] = ENGINE_NO_MEMORY;
        return;
    }
    const graph_watcher watcher = {add_cost, list->costs ? &list->costs[task] : NULL};
    solo->watcher = list->costs ? &watcher : NULL;
    for (size_t i = first; i < end && list->statuses[worker] == ENGINE_OK; i += at_once)
        list->statuses[worker] = csidh_act_simd_batch(group, list->results + i * params->limbs,
                                                      &list->requests[i], at_once);
    solo->watcher = NULL;
}

static task_label label_task(const void *job, uint32_t task) {
    const action_list *list = job;
    const parameter_set *params = list->group->order.params;
    return (task_label){"action", "xmul, kps, xisog and xeval", params->factors[0],
                        params->factors[params->degrees - 1], list->costs[task]};
}

/* Fewer actions are as quick one by one. */
static unsigned smallest_simd_batch(const action_list *list) {
    return list->lanes * 3 / 4;
}

static bool can_share_lanes(const action_list *list, size_t count) {
    const engine *e = list->group->e;
    bool can = list->lanes > 1 && e->options.codomain != CODOMAIN_TWO_TORSION;
    for (const csidh_request *r = list->requests; r < list->requests + count; r++)
        can &= !r->observe && (is_dctidh(r->keyspace) ? !r->u == !list->requests->u : !r->u);
    return can;
}

/* Every worker gets as many SIMD batches, so that they all end together. */
static void form_simd_batches(action_list *list, size_t count) {
    const engine *e = list->group->e;
    const size_t workers = e->options.workers, turn = list->lanes * workers;
    const size_t rest = count % turn;
    const bool last = rest > (smallest_simd_batch(list) - 1) * workers;
    list->simd_batches = (count / turn + last) * workers;
    list->instances = last ? count : count - rest;
}

engine_status csidh_act_many(csidh *group, limb *results, const csidh_request *requests,
                             size_t count) {
    if (count <= 1)
        return count == 0 ? ENGINE_OK : csidh_act(group, results, requests);
    const unsigned workers = group->e->options.workers;
    engine_status statuses[MAX_WORKERS] = {ENGINE_OK};
    action_list list = {group, results, requests, engine_batch_lanes(group->e),
                        .statuses = statuses};
    task_graph graph = {0};
    if (can_share_lanes(&list, count))
        form_simd_batches(&list, count);
    for (size_t i = 0; i < list.simd_batches + count - list.instances; i++)
        graph_add(&graph, i < list.simd_batches ? (float)smallest_simd_batch(&list) : 1);
    if (group->e->watcher) {
        list.costs = calloc(count, sizeof *list.costs);
        graph.failed |= !list.costs;
    }
    engine_status status = engine_run_graph(
        group->e, &graph, (graph_job){.run = run_task, .label = label_task, .state = &list});
    free(list.costs);
    for (unsigned i = 0; status == ENGINE_OK && i < workers; i++)
        status = statuses[i];
    return status;
}
