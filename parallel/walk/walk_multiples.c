#include "walk_builder.h"

#include <math.h>
#include <stdlib.h>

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
    LADDER_GRAIN = 16, /* bits */
};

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

void add_multiple(builder *b, node *child, const node parent, uint32_t step, span factors,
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

/* If nothing is cleared, a stored node needs no copy of its parent: the descent that reads it leads
 * to the next kernel, and so comes before the first push. With a shortcut it may not. */
static bool is_stored_in_place(const builder *b, const node *parent) {
    return b->setting->clear == CLEAR_NOTHING && parent->points == 1 && !per_curve(b) &&
           !b->spec->shortcut && parent->slot >= FIRST_AUXILIARY_SLOT;
}

node add_child(builder *b, const node *parent, span steps, span factors, bool stored) {
    if (stored && is_stored_in_place(b, parent))
        return (node){parent->slot, 1, {parent->writer[0], parent->writer[1]}, steps};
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
    plan->note_count += n->points * MIN(bits, LADDER_RING);
    for (uint32_t side = 0; side < n->points; side++, plan->slot_count += 2) {
        walk_task task = {.step = step, .ladder = {n->slot + side, plan->slot_count, side, index}};
        uint32_t latest[] = {n->writer[side], NO_TASK}, frees_half_ring = NO_TASK;
        while (task.range.to < bits) {
            task.range.from = task.range.to;
            task.range.to =
                bits - task.range.to > LADDER_GRAIN ? task.range.to + LADDER_GRAIN : bits;
            for (int half = 0; half < 2; half++) {
                task.kind = half == 0 ? TASK_DOUBLINGS : TASK_ADDITIONS;
                const uint32_t number = add_task(b, task);
                graph_after(&b->graph, latest[0]);
                graph_after(&b->graph, latest[half]);
                if (half == 0 && task.range.from % (LADDER_RING / 2) == 0) {
                    graph_after(&b->graph, frees_half_ring);
                    frees_half_ring = latest[1];
                }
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
    if (b->spec->strategy != STRATEGY_PARALLEL || b->plan->secret_bits || setting->dummy_free ||
        !points_go_apart(setting) || setting->workers < (root ? 2 : 3) * chains ||
        b->plan->ladder_count == MAX_LADDERS)
        return false;
    return bits_in(b->plan, factors, true) >= SHORTEST_LADDER &&
           bits_in(b->plan, factors, false) + bits_in(b->plan, steps, false) >= LEAST_LADDER_ORDER;
}

/* Its order must be above 2, or a difference in the ladder could be (0, 0). */
static bool takes_shortcut(const builder *b, span steps) {
    if (!b->spec->shortcut || steps.from > 0 || b->plan->shortcut_steps.to > 0)
        return false;
    const double bits = bits_in(b->plan, steps, true);
    return bits > 1.5 && bits <= MAX_SHORTCUT_BITS;
}

/* [c](P + [k]Q) is [c]P + [k mod m][c]Q, where m is the order of those multiples. */
static node add_shortcut(builder *b, span steps) {
    walk_plan *plan = b->plan;
    const uint32_t slot = plan->shortcut_slot = plan->slot_count;
    plan->shortcut_steps = steps;
    plan->slot_count += 3;
    uint32_t writers[3];
    for (uint32_t i = 0; i < 3; i++)
        writers[i] = add_chain(
            b, (walk_task){TASK_XMUL, .chain = {slot + i, slot + i, .points = 1}},
            (span){steps.to, plan->step_count}, (const uint32_t[]){NO_TASK, NO_TASK}, false);
    const uint32_t bits = (uint32_t)(bits_in(plan, steps, true) + 1.01);
    const uint32_t ladder = add_task(b, (walk_task){TASK_THREE_POINT_LADDER, .range = {0, bits},
                                                    .ladder = {slot, slot + 1, .side = 0}});
    for (uint32_t i = 0; i < 3; i++)
        graph_after(&b->graph, writers[i]);
    return (node){slot, 1, {ladder, NO_TASK}, steps};
}

node add_descent(builder *b, const node *parent, span steps, span factors) {
    if (takes_shortcut(b, steps))
        return add_shortcut(b, steps);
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

node add_sides(builder *b) {
    const uint32_t n = b->plan->step_count, second = b->spec->second_side;
    const uint32_t factors = b->plan->factor_count;
    const node first_point = add_given(b, ROOT_SLOT, 1),
               second_point = add_given(b, ROOT_SLOT + 1, 1);
    const node cleared = add_descent(b, &second_point, second_point.steps, (span){n, factors});
    b->stored[b->stored_count++] = add_descent(b, &cleared, (span){second, n}, (span){0, second});
    return add_descent(b, &first_point, (span){0, second}, (span){second, factors});
}

node add_root(builder *b) {
    walk_plan *plan = b->plan;
    const uint32_t n = plan->step_count;
    node given = add_given(b, ROOT_SLOT, b->setting->points);
    if (b->setting->unsorted_root)
        b->sides_task = add_task(b, (walk_task){.kind = TASK_LEGENDRE});
    if (b->spec->secret_bits == 0)
        return add_descent(b, &given, given.steps, (span){n, plan->factor_count});
    plan->secret_bits = b->spec->secret_bits;
    memcpy(plan->basis_slots, (uint32_t[]){ROOT_SLOT, plan->slot_count, plan->slot_count + 1},
           sizeof plan->basis_slots);
    if (b->setting->model.routines.fused_three_point_ladder) {
        given.writer[0] =
            add_task(b, (walk_task){TASK_THREE_POINT_LADDER, .range = {0, b->spec->secret_bits},
                                    .ladder = {ROOT_SLOT, plan->slot_count, .side = 0}});
        plan->slot_count += 2;
    } else {
        add_ladders(b, &given, 0, (span){0, 0}, b->spec->secret_bits);
    }
    return given;
}
