#include "walk_builder.h"

#include "list.h"

void add_kps(builder *b, uint32_t step, const node *leaf) {
    const degree_plan *degree = b->plan->steps[step];
    b->plan->leaf_slots[step] = leaf->slot;
    b->kps_tasks.from = b->graph.task_count;
    for (uint32_t i = 0; i < degree->chunk_count; i++) {
        add_task(b, (walk_task){TASK_KPS, step, .part = {i, degree->chunk_count}});
        graph_after(&b->graph, leaf->writer[0]);
        graph_after(&b->graph, b->curve_task);
        after_all(b, b->barrier);
        if (step < b->plan->table_count || b->graph.failed)
            continue;
        /* Its table is free once the step that had it is over; its curve is long known. */
        span earlier = b->step_tasks[step - b->plan->table_count];
        for (uint32_t task = earlier.from; task < earlier.to; task++)
            if (b->plan->tasks[task].kind == TASK_XEVAL)
                graph_after(&b->graph, task);
    }
    b->kps_tasks.to = b->graph.task_count;
}

static void after_writers(builder *b, span nodes, span sides) {
    for (const node *n = b->stored + nodes.from; n < b->stored + nodes.to; n++)
        for (uint32_t side = sides.from; side < sides.to && side < n->points; side++)
            graph_after(&b->graph, n->writer[side]);
}

static void note_chunks(builder *b, cut how) {
    if (how.chunks > b->plan->most_chunks)
        b->plan->most_chunks = how.chunks;
}

/* If E_J is kept, finds it for the codomain's pair or for listed points, which the given nodes
 * hold. The first chunk of KPS says whether the step has a kernel. */
static span add_E_J(builder *b, task_kind kind, uint32_t step, span items, span nodes) {
    const degree_plan *degree = b->plan->steps[step];
    const uint32_t first = b->graph.task_count, lanes = degree->ijk.lanes;
    for (uint32_t item = items.from; degree->ijk.keeps_E_J && item < items.to; item++) {
        for (uint32_t block = 0; block < degree->ijk.blocks; block += lanes) {
            add_task(b, (walk_task){kind, step, {item, item + 1}, .part = {block / lanes, 0}});
            for (uint32_t i = 0; i < degree->chunk_count; i++) {
                const span filled = degree->chunks[i].part.blocks;
                if (i == 0 || (filled.from <= block && block < filled.to))
                    graph_after(&b->graph, b->kps_tasks.from + i);
            }
            after_writers(b, nodes, (span){0, 2});
        }
    }
    return (span){first, b->graph.task_count};
}

static void add_codomain(builder *b, uint32_t step, const node *leaf) {
    const cut how = b->plan->steps[step]->codomain;
    const uint32_t items = how.by_item ? 1 : 2;
    note_chunks(b, how);
    uint32_t powers = NO_TASK;
    if (b->plan->steps[step]->powers_apart) {
        powers = add_task(b, (walk_task){.kind = TASK_POWERS, .step = step});
        graph_after(&b->graph, b->curve_task);
        graph_after(&b->graph, per_curve(b) ? leaf->writer[0] : NO_TASK);
        after_all(b, b->barrier);
    }
    const span E_J = add_E_J(b, TASK_CODOMAIN_E_J, step, (span){0, 2}, (span){0, 0});
    span inputs = b->kps_tasks;
    walk_task whole = {TASK_XISOG, step, {0, 2}, .part = {0, 0}};
    if (how.chunks > 1 || how.by_item) {
        inputs.from = b->graph.task_count;
        for (uint32_t i = 0; i < how.chunks; i++) {
            for (uint32_t item = 0; item < 2; item += items) {
                add_task(b, (walk_task){TASK_CODOMAIN_RESULTANT,
                                        step,
                                        {item, item + items},
                                        .part = {i, how.chunks}});
                after_all(b, b->kps_tasks);
                after_all(b, E_J);
            }
        }
        inputs.to = b->graph.task_count;
        whole.part.count = how.chunks;
    }
    b->curve_task = add_task(b, whole);
    after_all(b, inputs);
    after_all(b, whole.part.count == 0 ? E_J : (span){0, 0});
    graph_after(&b->graph, powers);
}

/* Pushes the given sides of some stored nodes together. */
static void add_push(builder *b, uint32_t step, span nodes, span sides, cut how) {
    walk_plan *plan = b->plan;
    span listed = {b->listed, b->listed};
    for (const node *n = b->stored + nodes.from; n < b->stored + nodes.to; n++) {
        for (uint32_t side = sides.from; side < sides.to && side < n->points; side++) {
            plan->slot_list =
                list_grow(plan->slot_list, listed.to, sizeof *plan->slot_list, &b->graph.failed);
            if (!b->graph.failed)
                plan->slot_list[listed.to++] = n->slot + side;
        }
    }
    if (span_size(listed) == 0)
        return;
    b->listed = listed.to;
    note_chunks(b, how);

    const span E_J = add_E_J(b, TASK_POINT_E_J, step, listed, nodes);
    const bool whole = how.chunks == 1;
    const span chunks = {b->graph.task_count, b->graph.task_count + how.chunks};
    uint32_t last = NO_TASK;
    for (uint32_t i = 0; i < how.chunks; i++) {
        walk_task task = {whole ? TASK_XEVAL : TASK_POINT_RESULTANT, step, listed,
                          .part = {i, whole ? 0 : how.chunks}};
        last = add_task(b, task);
        after_writers(b, nodes, sides);
        after_all(b, b->kps_tasks);
        after_all(b, E_J);
    }
    if (!whole) {
        last = add_task(b, (walk_task){TASK_XEVAL, step, listed, .part = {0, how.chunks}});
        after_all(b, chunks);
    }
    for (node *n = b->stored + nodes.from; n < b->stored + nodes.to; n++)
        for (uint32_t side = sides.from; side < sides.to; side++)
            n->writer[side] = last;
}

/* Lanes want several points in a pass, and each spare worker a task. */
static uint32_t nodes_pushed_together(const walk_setting *setting, uint32_t nodes) {
    const uint32_t in_a_pass = setting->model.routines.lanes / 2 / setting->points;
    return in_a_pass * ceil_div(nodes + !nodes, in_a_pass * (setting->workers - 1));
}

/* How many of the stored nodes come from the whole ladder, and so are late for a shortcut's steps.
 */
static uint32_t late_nodes(const builder *b, uint32_t step) {
    const uint32_t end = b->plan->shortcut_steps.to;
    uint32_t count = 0;
    while (step < end && count < b->stored_count && b->stored[count].steps.to > end)
        count++;
    return count;
}

static void add_patient_pushes(builder *b, uint32_t step, span nodes) {
    const degree_plan *degree = b->plan->steps[step];
    const uint32_t group = nodes_pushed_together(b->setting, span_size(nodes));
    while (nodes.to > nodes.from) {
        const uint32_t count = MIN(span_size(nodes), group);
        add_push(b, step, (span){nodes.to - count, nodes.to}, (span){0, 2},
                 count > 1 ? degree->crowded : degree->patient);
        nodes.to -= count;
    }
}

static void add_pushes(builder *b, uint32_t step) {
    const degree_plan *degree = b->plan->steps[step];
    const uint32_t count = b->stored_count;
    const uint32_t patient =
        step + 1 < b->plan->step_count && !recovers_codomain(degree) ? count - 1 : 0;
    const span both = {0, 2};
    if (b->setting->workers == 1) {
        add_push(b, step, (span){0, count}, both, degree->urgent);
    } else if (!points_go_apart(b->setting)) {
        add_push(b, step, (span){patient, count}, both, degree->urgent);
        const uint32_t late = MIN(late_nodes(b, step), patient);
        add_patient_pushes(b, step, (span){late, patient});
        add_patient_pushes(b, step, (span){0, late});
    } else {
        for (uint32_t i = count; i-- > 0;)
            for (uint32_t side = 0; side < 2; side++)
                add_push(b, step, (span){i, i + 1}, (span){side, side + 1},
                         i < patient ? degree->patient : degree->urgent);
    }
}

static void add_recovery(builder *b, uint32_t step) {
    b->curve_task = add_task(b, (walk_task){.kind = TASK_RECOVER, .step = step});
    for (uint32_t i = 0; i < (b->plan->steps[step]->method == CODOMAIN_TRIPLE ? 3U : 1U); i++)
        graph_after(&b->graph, b->stored[i].writer[0]);
}

void add_isogeny(builder *b, uint32_t step, const node *leaf) {
    if (!recovers_codomain(b->plan->steps[step]))
        add_codomain(b, step, leaf);
    b->plan->pushed[step].from = b->listed;
    add_pushes(b, step);
    b->plan->pushed[step].to = b->listed;
    if (recovers_codomain(b->plan->steps[step]))
        add_recovery(b, step);
}
