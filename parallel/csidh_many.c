/* Independent actions need no hand-overs, so each runs whole on one worker's own engine. Those plan
 * and allocate while the team runs, which is sound because they share nothing. */
#include <stdlib.h>

#include "csidh.h"
#include "graph_run.h"

typedef struct action_list {
    csidh *group;
    limb *results;
    const csidh_request *requests;
    schedule order;
    double *costs;           /* by action, modelled; NULL if nobody watches */
    engine_status *statuses; /* by worker: its first failure */
} action_list;

static bool add_cost(void *cost, const graph_view *view) {
    *(double *)cost += view->serial_cost + view->modelled_time;
    return true;
}

static void run_action(void *job, uint32_t task, unsigned worker) {
    action_list *list = job;
    csidh *single = list->group->singles[worker];
    const graph_watcher watcher = {add_cost, list->costs ? &list->costs[task] : NULL};
    single->e->watcher = list->costs ? &watcher : NULL;
    if (list->statuses[worker] == ENGINE_OK)
        list->statuses[worker] =
            csidh_act(single, list->results + (size_t)task * MAX_LIMBS, &list->requests[task]);
    single->e->watcher = NULL;
}

static task_label label_action(const void *job, uint32_t task) {
    const action_list *list = job;
    const parameter_set *params = list->group->order.params;
    return (task_label){"action", "xmul, kps, xisog and xeval", params->factors[0],
                        params->factors[params->degrees - 1], list->costs[task]};
}

static void direct(void *operation) {
    action_list *list = operation;
    engine *e = list->group->e;
    list->costs = e->watcher ? calloc(list->order.count, sizeof *list->costs) : NULL;
    if ((e->watcher && !list->costs) ||
        !engine_execute(e, &(graph_job){&list->order, run_action, label_action, list, NULL}))
        list->statuses[0] = ENGINE_NO_MEMORY;
    free(list->costs);
}

engine_status csidh_act_many(csidh *group, limb *results, const csidh_request *requests,
                             size_t count) {
    if (count <= 1)
        return count == 0 ? ENGINE_OK : csidh_act(group, results, requests);
    const unsigned workers = group->e->options.workers;
    engine_status statuses[MAX_WORKERS] = {ENGINE_OK};
    action_list list = {group, results, requests, .statuses = statuses};
    task_graph graph = {0};
    for (size_t i = 0; i < count; i++)
        graph_add(&graph, 1);
    for (unsigned i = 0; i < workers; i++)
        graph.failed |= !csidh_single(group, i);
    const bool planned = schedule_init(&list.order, &graph);
    graph_free(&graph);
    if (!planned)
        return ENGINE_NO_MEMORY;
    engine_run(group->e, direct, &list);
    schedule_free(&list.order);
    for (unsigned i = 0; i < workers; i++)
        if (statuses[i] != ENGINE_OK)
            return statuses[i];
    return ENGINE_OK;
}
