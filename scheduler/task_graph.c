#include "task_graph.h"

#include "list.h"

uint32_t graph_add(task_graph *graph, float cost) {
    graph->failed |= graph->task_count == MAX_TASKS;
    graph->costs = list_grow(graph->costs, graph->task_count, sizeof *graph->costs, &graph->failed);
    if (graph->failed)
        return NO_TASK;
    graph->costs[graph->task_count] = cost;
    return graph->task_count++;
}

/* Only the edges that were there before can be repeats. */
void graph_after_all(task_graph *graph, uint32_t first, uint32_t end) {
    const uint32_t latest = graph->task_count - 1, known = graph->edge_count;
    for (uint32_t before = first; before < end; before++) {
        uint32_t i = known;
        while (i > 0 && graph->edges[i - 1].after == latest && graph->edges[i - 1].before != before)
            i--;
        if (i > 0 && graph->edges[i - 1].after == latest)
            continue;
        graph->edges =
            list_grow(graph->edges, graph->edge_count, sizeof *graph->edges, &graph->failed);
        if (!graph->failed)
            graph->edges[graph->edge_count++] = (graph_edge){before, latest};
    }
}

void graph_after(task_graph *graph, uint32_t before) {
    if (before != NO_TASK)
        graph_after_all(graph, before, before + 1);
}

void graph_free(task_graph *graph) {
    free(graph->costs);
    free(graph->edges);
    *graph = (task_graph){0};
}
