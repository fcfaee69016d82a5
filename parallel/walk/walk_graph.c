/* Turns a walk's tree into its task graph. */
#include "walk_plan.h"

#include <math.h>

#include "list.h"
#include "xmul.h"

enum {
    /* Tasks cannot be interrupted, so a chain that may be overtaken is cut every so many
     * hand-overs' worth of time. */
    CHAIN_GRAIN = 48,
    /* A ladder breaks, and fails its steps, only if its point's order divides one of a few hundred
     * numbers that have nothing to do with the degrees. A point lacks each degree l with chance
     * 1/l, so with this many bits in them that is far too rare to matter. */
    LEAST_LADDER_ORDER = 160,
    SHORTEST_LADDER = 64,
    SHORT_WALK = 100,  /* hand-overs' worth of work, under which sharing it out may not pay */
    LADDER_GRAIN = 16, /* bits */
};

typedef struct node {
    uint32_t slot, points;
    uint32_t writer[2]; /* the latest task that writes each point */
    span steps;
} node;

typedef struct builder {
    const walk_spec *spec;
    walk_setting *setting;
    walk_plan *plan;
    task_graph graph;
    node *stored; /* the auxiliary points, then a stack */
    uint32_t stored_count;
    uint32_t listed;     /* entries of slot_list */
    uint32_t curve_task; /* that makes the latest curve */
    uint32_t sides_task;
    span *step_tasks; /* by step, the tasks that write or read its table */
    span kps_tasks;   /* of the current step */
    span barrier;     /* per curve: the tasks that the next chains wait for */
} builder;

static uint32_t add_task(builder *b, walk_task task) {
    walk_plan *plan = b->plan;
    const double cost = walk_task_cost(&b->setting->model, plan, &task);
    plan->tasks = list_grow(plan->tasks, b->graph.task_count, sizeof task, &b->graph.failed);
    uint32_t number = graph_add(&b->graph, (float)(cost + b->setting->model.routines.task));
    if (number != NO_TASK)
        plan->tasks[number] = task;
    return number;
}

static void after_all(builder *b, span tasks) {
    graph_after_all(&b->graph, tasks.from, tasks.to);
}

static bool per_curve(const builder *b) {
    return b->spec->strategy == STRATEGY_PER_CURVE;
}

/* A chain over `factors` that starts as `task` says, after the given writers. Returns its end. */
static uint32_t add_chain(builder *b, walk_task task, span factors, const uint32_t writers[2],
                          bool interruptible) {
    cost_model *model = &b->setting->model;
    uint32_t latest = NO_TASK;
    const bool two = task.chain.points > 1 && task.kind != TASK_XMUL_OPPOSITE;
    task.chain.method = model->routines.xmul[two];
    task.range.to = factors.from;
    do {
        task.range = (span){task.range.to, interruptible ? task.range.to : factors.to};
        for (double cost = 0;
             task.range.to < factors.to && cost <= CHAIN_GRAIN * model->routines.handover;)
            cost += cost_xmul(model, b->plan->factors[task.range.to++], task.chain.points);
        uint32_t previous = latest;
        latest = add_task(b, task);
        graph_after(&b->graph, previous);
        if (previous == NO_TASK) {
            graph_after(&b->graph, writers[0]);
            graph_after(&b->graph, writers[1]);
            graph_after(&b->graph, b->curve_task);
            graph_after(&b->graph, task.kind == TASK_XMUL ? NO_TASK : b->sides_task);
            after_all(b, b->barrier);
        }
        task.chain.source = task.chain.target;
        task.kind = task.kind == TASK_XMUL_CHOSEN ? TASK_XMUL : task.kind;
    } while (task.range.to < factors.to);
    return latest;
}

/* Makes `child` the parent, on the given step's curve, times `factors`. */
static void add_multiple(builder *b, node *child, const node parent, uint32_t step, span factors,
                         bool stored) {
    const walk_setting *setting = b->setting;
    walk_task task = {
        .kind = child->points < parent.points ? TASK_XMUL_CHOSEN : TASK_XMUL,
        .step = step,
        .chain = {parent.slot, child->slot, child->points, .chooser = child->steps.from},
    };
    if (stored && setting->clear == CLEAR_NOTHING)
        factors.to = factors.from;
    /* In lanes both points cost as much as one. */
    if (stored && setting->clear == CLEAR_OPPOSITE && child->points == 2 &&
        setting->model.routines.lanes == 1)
        task.kind = TASK_XMUL_OPPOSITE;

    const bool interruptible = stored && setting->workers > 1;
    /* In lanes one point may still be quicker than two. That pays on the way to a kernel if a
     * worker is spare: at the root, or beyond the one that makes the stored node. */
    const double *xdbladd = setting->model.routines.xdbladd;
    const bool spare = setting->workers > (parent.slot == ROOT_SLOT ? 1 : 2) && !stored;
    const bool apart = points_go_apart(setting) || (spare && xdbladd[0] < xdbladd[1]);
    if (task.kind == TASK_XMUL && apart && child->points == 2) {
        task.chain.points = 1;
        for (int side = 0; side < 2; side++, task.chain.source++, task.chain.target++) {
            const uint32_t writers[] = {parent.writer[side], NO_TASK};
            child->writer[side] = add_chain(b, task, factors, writers, interruptible);
        }
    } else {
        child->writer[0] = child->writer[1] =
            add_chain(b, task, factors, parent.writer, interruptible);
    }
}

/* The node for `steps`: the parent, on its curve, times `factors`. Per curve, a stored node loses
 * those one at a time instead. */
static node add_child(builder *b, const node *parent, span steps, span factors, bool stored) {
    node child = {b->plan->slot_count, span_size(steps) > 1 ? b->setting->points : 1,
                  .steps = steps};
    b->plan->slot_count += child.points;
    factors.to = stored && per_curve(b) ? factors.from : factors.to;
    add_multiple(b, &child, *parent, parent->steps.from, factors, stored);
    return child;
}

/* The doublings take one step a bit where chains take one and a half, and the additions can follow
 * on another worker. They multiply the node in place. */
static void add_ladders(builder *b, node *n, uint32_t step, span factors, uint32_t bits) {
    walk_plan *plan = b->plan;
    const uint32_t index = plan->ladder_count++;
    plan->ladders[index] = (walk_ladder){factors, bits, plan->note_count};
    plan->longest_ladder = bits > plan->longest_ladder ? bits : plan->longest_ladder;
    plan->note_count += n->points * bits;
    for (uint32_t side = 0; side < n->points; side++, plan->slot_count += 2) {
        walk_task task = {.step = step, .ladder = {n->slot + side, plan->slot_count, side, index}};
        uint32_t latest[] = {n->writer[side], NO_TASK};
        while (task.range.to < bits) {
            task.range.from = task.range.to;
            task.range.to =
                bits - task.range.to > LADDER_GRAIN ? task.range.to + LADDER_GRAIN : bits;
            for (int half = 0; half < 2; half++) {
                task.kind = half == 0 ? TASK_DOUBLINGS : TASK_ADDITIONS;
                const uint32_t number = add_task(b, task);
                graph_after(&b->graph, latest[0]);
                graph_after(&b->graph, latest[half]);
                latest[half] = number;
            }
        }
        n->writer[side] = latest[1];
    }
}

/* At least so many in their product, or if `most`, at most. */
static double bits_in(const walk_plan *plan, span factors, bool most) {
    double bits = 0;
    for (uint32_t i = factors.from; i < factors.to; i++)
        bits += most ? plan->factors[i]->bits : log2(multiplier_least(plan->factors[i]));
    return bits;
}

static bool takes_ladders(const builder *b, const node *parent, span steps, span factors) {
    const walk_setting *setting = b->setting;
    const uint32_t points = span_size(steps) > 1 ? setting->points : 1;
    const bool root = parent->slot < FIRST_AUXILIARY_SLOT;
    const uint32_t chains = b->spec->second_side > 0 ? 2 : points;
    if (b->spec->strategy != STRATEGY_PARALLEL || b->plan->secret_ladder || setting->dummy_free ||
        !points_go_apart(setting) || setting->workers < (root ? 2 : 3) * chains ||
        b->plan->ladder_count == MAX_LADDERS)
        return false;
    return bits_in(b->plan, factors, true) >= SHORTEST_LADDER &&
           bits_in(b->plan, factors, false) + bits_in(b->plan, steps, false) >= LEAST_LADDER_ORDER;
}

/* A child on the way to the next kernel. */
static node add_descent(builder *b, const node *parent, span steps, span factors) {
    if (!takes_ladders(b, parent, steps, factors))
        return add_child(b, parent, steps, factors, false);
    const factor_list list = {b->plan->factors + factors.from, span_size(factors), NULL};
    limb *product = calloc(list.count + 1, sizeof *product);
    const size_t bits = product ? multiply_out(product, list) : 0;
    b->graph.failed |= !product;
    free(product);
    node child = add_child(b, parent, steps, (span){factors.from, factors.from}, false);
    add_ladders(b, &child, parent->steps.from, factors, (uint32_t)bits);
    return child;
}

/* Some of the given points, without the factors that have no chains. */
static node add_given(builder *b, uint32_t slot, uint32_t points) {
    const span unchained = {0, b->spec->unchained_steps};
    node given = {slot, points, {NO_TASK, NO_TASK}, {0, b->plan->step_count}};
    for (uint32_t side = 0; unchained.to > 0 && side < points; side++)
        given.writer[side] =
            add_task(b, (walk_task){TASK_CLEAR, .range = unchained, .chain.target = slot + side});
    return given;
}

/* Each side's point becomes the node for its own steps. The second is stored. */
static node add_sides(builder *b) {
    const uint32_t n = b->plan->step_count, second = b->spec->second_side;
    const uint32_t factors = b->plan->factor_count;
    const node first_point = add_given(b, ROOT_SLOT, 1),
               second_point = add_given(b, ROOT_SLOT + 1, 1);
    const node cleared = add_descent(b, &second_point, second_point.steps, (span){n, factors});
    b->stored[b->stored_count++] = add_descent(b, &cleared, (span){second, n}, (span){0, second});
    return add_descent(b, &first_point, (span){0, second}, (span){second, factors});
}

/* The given points times the cofactor. Nothing else can run meanwhile. */
static node add_root(builder *b) {
    walk_plan *plan = b->plan;
    const uint32_t n = plan->step_count;
    node given = add_given(b, ROOT_SLOT, b->setting->points);
    if (b->setting->unsorted_root)
        b->sides_task = add_task(b, (walk_task){.kind = TASK_LEGENDRE});
    if (b->spec->secret_bits == 0)
        return add_descent(b, &given, given.steps, (span){n, plan->factor_count});
    plan->secret_ladder = true;
    memcpy(plan->basis_slots, (uint32_t[]){ROOT_SLOT, plan->slot_count, plan->slot_count + 1},
           sizeof plan->basis_slots);
    if (b->setting->model.routines.fused_three_point_ladder) {
        plan->slot_count += 2;
        given.writer[0] =
            add_task(b, (walk_task){TASK_THREE_POINT_LADDER, .range = {0, b->spec->secret_bits}});
    } else {
        add_ladders(b, &given, 0, (span){0, 0}, b->spec->secret_bits);
    }
    return given;
}

static void add_kps(builder *b, uint32_t step, const node *leaf) {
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

static void note_chunks(builder *b, cut how) {
    if (how.chunks > b->plan->most_chunks)
        b->plan->most_chunks = how.chunks;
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
            }
        }
        inputs.to = b->graph.task_count;
        whole.part.count = how.chunks;
    }
    b->curve_task = add_task(b, whole);
    after_all(b, inputs);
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

    const bool whole = how.chunks == 1;
    const span chunks = {b->graph.task_count, b->graph.task_count + how.chunks};
    uint32_t last = NO_TASK;
    for (uint32_t i = 0; i < how.chunks; i++) {
        walk_task task = {whole ? TASK_XEVAL : TASK_POINT_RESULTANT, step, listed,
                          .part = {i, whole ? 0 : how.chunks}};
        last = add_task(b, task);
        for (const node *n = b->stored + nodes.from; n < b->stored + nodes.to; n++)
            for (uint32_t side = sides.from; side < sides.to && side < n->points; side++)
                graph_after(&b->graph, n->writer[side]);
        after_all(b, b->kps_tasks);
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
        const uint32_t group = nodes_pushed_together(b->setting, patient);
        for (uint32_t end = patient; end > 0; end -= end < group ? end : group)
            add_push(b, step, (span){end < group ? 0 : end - group, end}, both, degree->patient);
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
        if (!recovers_codomain(b->plan->steps[step]))
            add_codomain(b, step, &current);
        add_pushes(b, step);
        if (recovers_codomain(b->plan->steps[step]))
            add_recovery(b, step);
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
