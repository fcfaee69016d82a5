/* Independent actions need no hand-overs, so each runs whole on one worker's own engine. Those plan
 * and allocate while the team runs, which is sound because they share nothing. */
#include <stdlib.h>

#include "csidh.h"

typedef struct action_list {
    csidh *group;
    limb *results;
    const csidh_request *requests;
    schedule order;
    engine_status *statuses; /* by worker: its first failure */
} action_list;

static void run_action(void *job, uint32_t task, unsigned worker) {
    action_list *list = job;
    if (list->statuses[worker] == ENGINE_OK)
        list->statuses[worker] =
            csidh_act(list->group->singles[worker], list->results + (size_t)task * MAX_LIMBS,
                      &list->requests[task]);
}

static void direct(team *workers, void *operation) {
    action_list *list = operation;
    if (!team_execute(workers, &list->order, run_action, list))
        list->statuses[0] = ENGINE_NO_MEMORY;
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
