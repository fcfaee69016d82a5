/* Turns a walk's tree into its task graph. */
#include "list.h"
#include "walk_builder.h"

enum { SHORT_WALK = 100 }; /* hand-overs' worth of work, under which sharing it out may not pay */

uint32_t add_task(builder *b, walk_task task) {
    walk_plan *plan = b->plan;
    const double cost = walk_task_cost(&b->setting->model, plan, &task);
    plan->tasks = list_grow(plan->tasks, b->graph.task_count, sizeof task, &b->graph.failed);
    uint32_t number = graph_add(&b->graph, (float)(cost + b->setting->model.routines.task));
    if (number != NO_TASK)
        plan->tasks[number] = task;
    return number;
}

static void add_walk(builder *b, const uint32_t *split_points) {
    const uint32_t n = b->plan->step_count;
    for (uint32_t i = 0; i < b->setting->auxiliary_points; i++)
        b->stored[b->stored_count++] = (node){b->plan->slot_count++, 1, {NO_TASK, NO_TASK}, {0, n}};
    node current = b->spec->second_side > 0 ? add_sides(b) : add_root(b);
    split_points += b->spec->second_side > 0;

    for (uint32_t step = 0; step < n; step++) {
        if (step > 0)
            current = b->stored[--b->stored_count];
        while (span_size(current.steps) > 1) {
            const span left = {step, *split_points}, right = {*split_points, current.steps.to};
            split_points++;
            b->stored[b->stored_count++] = add_child(b, &current, right, left, true);
            current = add_descent(b, &current, left, right);
        }
        b->step_tasks[step].from = b->graph.task_count;
        add_kps(b, step, &current);
        if (per_curve(b) && b->setting->clear != CLEAR_NOTHING) {
            b->barrier = (span){current.writer[0], current.writer[0] + 1};
            for (node *s = b->stored + b->setting->auxiliary_points;
                 s < b->stored + b->stored_count; s++)
                add_multiple(b, s, *s, step, (span){step, step + 1}, true);
        }
        add_isogeny(b, step, &current);
        b->step_tasks[step].to = b->graph.task_count;
        if (per_curve(b))
            b->barrier = b->step_tasks[step];
    }
}

bool walk_graph_build(walk_plan *plan, const walk_spec *spec) {
    const uint32_t n = spec->step_count;
    builder b = {
        .spec = spec,
        .setting = spec->setting,
        .plan = plan,
        .stored = calloc(n + spec->setting->auxiliary_points, sizeof *b.stored),
        .curve_task = NO_TASK,
        .sides_task = NO_TASK,
        .step_tasks = calloc(n, sizeof *b.step_tasks),
    };
    bool built = b.stored && b.step_tasks;
    if (built) {
        add_walk(&b, plan->split_points);
        plan->tasks = list_trim(plan->tasks, b.graph.task_count, sizeof *plan->tasks);
        plan->slot_list = list_trim(plan->slot_list, b.listed, sizeof *plan->slot_list);
        built = schedule_init(&plan->order, &b.graph);
        const routine_costs *k = &spec->setting->model.routines;
        const double work = plan->order.work;
        plan->order.bytes = walk_bytes, plan->order.owner = plan;
        plan->element_bytes = k->element_bytes;
        if (built && spec->setting->workers > 1 && work < SHORT_WALK * k->handover)
            built = schedule_judge(&plan->order, spec->setting->workers, sharing_costs(k), work);
        plan->memory_size += plan->order.memory_size + plan->order.count * sizeof(walk_task) +
                             b.listed * sizeof(uint32_t);
    }
    free(b.stored);
    free(b.step_tasks);
    return built;
}
