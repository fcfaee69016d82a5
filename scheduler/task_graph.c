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

void graph_after(task_graph *graph, uint32_t before) {
    uint32_t latest = graph->task_count - 1;
    if (before == NO_TASK)
        return;
    for (uint32_t i = graph->edge_count; i > 0 && graph->edges[i - 1].after == latest; i--)
        if (graph->edges[i - 1].before == before)
            return;
    graph->edges = list_grow(graph->edges, graph->edge_count, sizeof *graph->edges, &graph->failed);
    if (!graph->failed)
        graph->edges[graph->edge_count++] = (graph_edge){before, latest};
}

void graph_free(task_graph *graph) {
    free(graph->costs);
    free(graph->edges);
    *graph = (task_graph){0};
}
