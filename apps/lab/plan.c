/* The plan command: makes a dry run of an operation, and shows its graphs as the simulator runs
 * them. */
#include "plan.h"

#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "lab_commands.h"
#include "report.h"
#include "strategy_file.h"
#include "trace.h"
#include "tuning_file.h"

static void *copy_of(const void *items, size_t count, size_t size) {
    void *copy = allocate(count, size);
    return count > 0 ? memcpy(copy, items, count * size) : copy;
}

static void forget(void *state) {
    recorded_run *run = state;
    for (; run->count > 0; run->count--) {
        const isomt_graph *graph = &run->graphs[run->count - 1];
        for (size_t i = 0; i < graph->task_count; i++)
            free((void *)graph->tasks[i].followers);
        free((void *)graph->tasks);
        free((void *)graph->steps);
        free((void *)graph->splits);
    }
}

static void record(void *state, const isomt_graph *graph) {
    recorded_run *run = state;
    run->graphs = allocated(realloc(run->graphs, (run->count + 1) * sizeof *graph));
    isomt_graph *copy = &run->graphs[run->count++];
    isomt_task *tasks = copy_of(graph->tasks, graph->task_count, sizeof *tasks);
    for (isomt_task *t = tasks; t < tasks + graph->task_count; t++)
        t->followers = copy_of(t->followers, t->follower_count, sizeof *t->followers);
    *copy = *graph;
    copy->tasks = tasks;
    copy->steps = copy_of(graph->steps, graph->step_count, sizeof *graph->steps);
    copy->splits =
        copy_of(graph->splits, graph->step_count - (graph->step_count > 0), sizeof *graph->splits);
}

/* A CSIDH round seldom has every step, so there it is the tree that such a round would get. */
static json_t *chosen_tree(const session *s, const recorded_run *run) {
    const isomt_graph *graph = run->graphs;
    while (graph < run->graphs + run->count && graph->step_count == 0)
        graph++;
    return graph == run->graphs + run->count                ? json_null()
           : has_sides(s) || s->args.options[OPTION_DEGREE] ? tree_of_graph(graph)
                                                            : tree_of_context(s, s->context);
}

static void report_plan(const session *s, const operation *op, const recorded_run *run,
                        const profile *mean) {
    const double alone = run->threads > 1 || s->strategy > ISOMT_STRATEGY_PARALLEL || s->formula ||
                                 s->codomain || s->own_tree
                             ? profile_model(s, session_baseline(s), op, NULL).time
                             : mean->time;
    const double speedup = mean->time > 0 ? alone / mean->time : 1;
    report_heading(s);
    report_text(s,
                "%s, modelled, on average: %.3f ms, a speed-up of %.2f over the fastest plan for "
                "one thread.\n"
                "Work %.3f ms; critical path %.3f ms; %.3f ms of both on the calling thread, "
                "between graphs.\n\n",
                op->name, mean->time, speedup, mean->work, mean->path, mean->serial);
    if (!wants_json(s))
        print_plan(run);
    json_t *body =
        json_pack("{ss ss sf sf sf sf sf so so}", "operation", op->name, "kind", "modelled",
                  "predicted_ms", mean->time, "predicted_speedup", speedup, "work_ms", mean->work,
                  "critical_path_ms", mean->path, "serial_ms", mean->serial, "costs_ns",
                  costs_json(s->context), "graphs", wants_json(s) ? plan_json(run) : json_null());
    put(body, "strategy_file", wants_json(s) ? chosen_tree(s, run) : json_null());
    report_finish(s, body);
}

void command_plan(session *s) {
    const operation *op = one_operation(s);
    if (wants_json(s) && s->args.options[OPTION_DOT])
        fail(EXIT_USAGE, "give --json or --dot, not both");
    if (s->cpu_count == 0)
        note_unused(&s->args, WITH(PIN), "on a model, unless its list gives the number of threads");
    s->modelled = true;
    session_keep_backend(s, context_for(s, op), runs_many_actions(op));
    recorded_run run = {.threads = isomt_context_threads(s->context)};
    const profile mean = profile_model(s, session_context_for(s, run.threads), op,
                                       &(graph_sink){forget, record, &run});
    for (size_t i = 0; s->trace && i < run.count; i++)
        trace_add_model(s->trace, &run.graphs[i]);
    if (s->args.options[OPTION_DOT]) {
        char title[3 * ISOMT_NAME_SIZE + 64]; /* names need no escapes */
        snprintf(title, sizeof title, "%s, %s, %s: modelled on %u threads",
                 isomt_params_name(s->params), keyspace_name(s), op->name, run.threads);
        print_dot(&run, title);
    } else {
        report_plan(s, op, &run, &mean);
    }
    forget(&run);
    free(run.graphs);
}
