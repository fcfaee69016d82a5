#include "walk_run.h"

#include "curve.h"
#include "even_isogeny.h"
#include "graph_run.h"
#include "isogeny.h"
#include "kernel_bit.h"
#include "montgomery_codomain.h"
#include "two_torsion.h"
#include "walk_label.h"

/* Whole passes on any number of lanes. */
enum { PUSHED_AT_ONCE = 8 };

static void measure_steps(walk *w) {
    const field *F = w->F;
    size_t most = curve_scratch_words(F);
    for (uint32_t step = 0; step < w->plan->step_count; step++) {
        const degree_plan *degree = w->plan->steps[step];
        size_t *words = &w->table_starts[1 + step % w->plan->table_count];
        const size_t items = 2 + span_size(w->plan->pushed[step]);
        *words = MAX(*words, kernel_table_words(F, &degree->ijk) +
                                 arena_round(items * kept_words(F, &degree->ijk)));
        most = MAX(most, resultant_scratch_words(F, &degree->ijk));
        for (uint32_t i = 0; i < degree->chunk_count; i++)
            most = MAX(most, kps_scratch_words(F, &degree->ijk, &degree->chunks[i]));
    }
    for (size_t i = 0; i < MAX_TABLES; i++)
        w->table_starts[i + 1] += w->table_starts[i];
    w->scratch_words = arena_round(most) + PUSHED_AT_ONCE * w->pair_words;
}

bool walk_prepare(walk *w, engine *e, const walk_plan *plan) {
    *w = (walk){.e = e, .F = e->F, .plan = plan, .pair_words = arena_round(2 * e->F->words)};
    measure_steps(w);
    const size_t n = plan->step_count, chunks = plan->most_chunks * w->pair_words;
    limb *choices, *found, *cubic, *exchanged;
    const memory_part parts[] = {
        {&w->scratch, e->options.workers * w->scratch_words},
        {&w->tables, w->table_starts[MAX_TABLES]},
        {&w->codomain_chunks, plan->table_count * chunks},
        {&w->curves, (n + 1) * w->pair_words},
        {&w->points, plan->slot_count * w->pair_words},
        {&w->doubles, w->pair_words * plan->note_count},
        {&w->products, limbs_for_bits(plan->longest_ladder) * plan->ladder_count},
        {&w->point_chunks, plan->most_chunks > 1 ? plan->slot_count * chunks : 0},
        {&choices, n * sizeof(step_masks) / sizeof(limb)},
        {&found, n * sizeof(instance_mask) / sizeof(limb)},
        {&cubic, w->F->words},
        {&exchanged, sizeof(instance_mask) / sizeof(limb)},
    };
    if (!engine_memory(e, parts, sizeof parts / sizeof *parts))
        return false;
    w->choices = (step_masks *)choices;
    w->found = (instance_mask *)found;
    w->cubic = (fe *)cubic;
    w->exchanged = (instance_mask *)exchanged;
    *w->exchanged = (instance_mask){0};
    return true;
}

static void prefetch(const void *start, size_t words, bool to_write) {
    for (const limb *line = start; line < (const limb *)start + words; line += ARENA_ALIGN_WORDS) {
        if (!to_write)
            __builtin_prefetch(line);
        else
#ifdef __x86_64__ /* the builtin needs a flag there; CPUs without the instruction skip it */
            __asm__ volatile("prefetchw %0" : : "m"(*line));
#else
            __builtin_prefetch(line, 1);
#endif
    }
}

static limb *ladder_product(const walk *w, size_t index) {
    return w->products + limbs_for_bits(w->plan->longest_ladder) * index;
}

static factor_list factors_of(const walk *w, span range) {
    return (factor_list){w->plan->factors + range.from, span_size(range), w->hidden};
}

/* A product of factors is odd, so its ladder starts past bit 0, with the point as both sum and
 * rest. */
static void run_ladder(const walk *w, const walk_task *task, arena scratch) {
    point *sum = walk_point(w, task->ladder.slot), *doubled = walk_point(w, task->ladder.spare);
    point *rest = walk_point(w, task->ladder.spare + 1);
    span bits = task->range;
    const bool starts = bits.from == 0 && !w->plan->secret_bits;
    bits.from += starts && task->kind == TASK_ADDITIONS;
    const walk_ladder *ladder = &w->plan->ladders[task->ladder.index];
    const limb *k = w->plan->secret_bits ? w->secret : ladder_product(w, task->ladder.index);
    fe *noted = (fe *)w->doubles +
                (ladder->first_note + task->ladder.side * MIN(ladder->bits, LADDER_RING) +
                 bits.from % LADDER_RING) *
                    w->pair_words;
    prefetch(noted, span_size(bits) * w->pair_words, task->kind == TASK_DOUBLINGS);
    if (starts && task->kind == TASK_DOUBLINGS) {
        point_copy(w->F, doubled, sum);
        point_copy(w->F, rest, sum);
    }
    if (task->kind == TASK_DOUBLINGS)
        ladder_doublings(w->F, noted, w->pair_words, doubled, walk_curve(w, task->step),
                         span_size(bits), scratch);
    else
        ladder_additions(w->F, sum, rest, noted, w->pair_words, k, bits.from, span_size(bits),
                         scratch);
}

/* The secret modulo the order of the shortcut's node, a bit at a time. */
static limb short_secret(const walk *w) {
    limb order[2], rest = 0;
    multiply_out(order, factors_of(w, w->plan->shortcut_steps));
    for (size_t i = w->plan->secret_bits; i-- > 0;) {
        rest = 2 * rest + limbs_bit(w->secret, i);
        rest -= order[0] & ~ct_is_negative((int64_t)(rest - order[0]));
    }
    return rest;
}

static void run_three_point_ladder(const walk *w, const walk_task *task, arena scratch) {
    const bool whole = task->ladder.slot == ROOT_SLOT;
    limb *k = arena_take(&scratch, 1);
    *k = whole ? 0 : short_secret(w);
    w->F->curve->three_point_ladder(w->F, walk_point(w, task->ladder.slot),
                                    walk_point(w, task->ladder.spare),
                                    walk_point(w, task->ladder.spare + 1), walk_curve(w, 0),
                                    whole ? w->secret : k, task->range.to, scratch);
}

/* Whether a step's kernel comes from the second point of a pair. */
static instance_mask takes_second(const walk *w, uint32_t step) {
    return (instance_mask){w->choices[step].on_twist.bytes ^ w->exchanged->bytes};
}

static void run_chain(const walk *w, const walk_task *task, arena scratch) {
    const field *F = w->F;
    const curve *E = walk_curve(w, task->step);
    const point *source = walk_point(w, task->chain.source);
    prefetch(E, w->pair_words, false);
    point *P[] = {walk_point(w, task->chain.target), walk_point(w, task->chain.target + 1)};
    if (task->kind == TASK_XMUL_CHOSEN)
        point_select(F, P[0], takes_second(w, task->chain.chooser),
                     walk_point(w, task->chain.source + 1), source);
    else if (source != P[0])
        memcpy(P[0], source, task->chain.points * w->pair_words * sizeof *source);

    if (task->kind != TASK_XMUL_OPPOSITE) {
        xmul(F, task->chain.method, P, task->chain.points, E, factors_of(w, task->range), scratch);
        return;
    }
    for (uint32_t step = task->range.from; step < task->range.to; step++) {
        point_swap_if(F, takes_second(w, step), P[0], P[1]);
        xmul(F, task->chain.method, &P[1], 1, E, factors_of(w, (span){step, step + 1}), scratch);
        point_swap_if(F, takes_second(w, step), P[0], P[1]);
    }
}

/* A kept E_J follows the table: first the codomain's, and then each pushed point's. */
static kernel_table table_of(const walk *w, uint32_t step) {
    const degree_plan *degree = w->plan->steps[step];
    fe *storage = (fe *)w->tables + w->table_starts[step % w->plan->table_count];
    kernel_table table = kernel_table_at(w->F, &degree->ijk, storage);
    table.kept = degree->ijk.keeps_E_J ? storage + kernel_table_words(w->F, &degree->ijk) : NULL;
    if (multiplier_is_hidden(degree->chain))
        table.secret = w->hidden + (size_t)degree->chain->place * w->F->instances;
    return table;
}

/* For the points from this one of `slot_list` on. */
static kernel_table table_for_points(const walk *w, uint32_t step, size_t listed) {
    kernel_table table = table_of(w, step);
    if (table.kept)
        table.kept += (2 + listed - w->plan->pushed[step].from) * kept_words(w->F, table.ijk);
    return table;
}

typedef enum table_use { FILLING, FOR_IMAGES, FOR_CODOMAIN } table_use;

/* Another core has had these lines, and a routine would wait for one vector of them after another.
 * The hardware follows a long list by itself. */
static void prefetch_table(const walk *w, const kernel_table *table, const index_ranges *part,
                           table_use use) {
    enum { MOST_WORDS = 2048 };
    table_extent lists[TABLE_LISTS];
    if (w->e->options.workers == 1 || w->plan->order.alone)
        return;
    kernel_table_extents(table, lists, part);
    for (size_t i = 0; i < TABLE_LISTS; i++)
        if (lists[i].words <= MOST_WORDS &&
            (use == FILLING || i < 2 || (i == 2) == (use == FOR_IMAGES)))
            prefetch(lists[i].start, lists[i].words, use == FILLING);
}

static bool is_even(const walk *w, uint32_t step) {
    return degree_is_even(&w->plan->steps[step]->ijk);
}

static const point *kernel_of(const walk *w, uint32_t step) {
    return walk_point(w, w->plan->leaf_slots[step]);
}

/* A step is skipped if no instance has a kernel. */
static bool is_skipped(const walk *w, uint32_t step) {
    return w->found[step].bytes == 0;
}

/* In a SIMD batch, an instance without a kernel does a dummy step. */
static instance_mask is_real(const walk *w, uint32_t step) {
    return mask_and(w->choices[step].real, w->found[step]);
}

static void run_kps(const walk *w, const walk_task *task, arena scratch) {
    const point *kernel = kernel_of(w, task->step);
    prefetch(kernel, w->pair_words, false);
    prefetch(walk_curve(w, task->step), w->pair_words, false);
    const instance_mask found =
        w->plan->secret_bits || w->full_order
            ? mask_for_all(CT_TRUE)
            : reveal_kernel_bits(w->F, kernel, w->choices[task->step].withheld);
    if (task->part.index == 0)
        w->found[task->step] = found;
    if (found.bytes == 0 || is_even(w, task->step))
        return;
    kernel_table table = table_of(w, task->step);
    const kps_chunk *chunk = &w->plan->steps[task->step]->chunks[task->part.index];
    prefetch_table(w, &table, &chunk->part, FILLING);
    kps(&table, chunk, kernel, walk_curve(w, task->step), scratch);
}

/* The chunks that a task's resultants come in. */
static chunk_layout chunks_of(const walk *w, const walk_task *task) {
    return (chunk_layout){walk_task_chunks(task), w->pair_words};
}

static index_ranges chunk_of(const walk *w, const walk_task *task) {
    return resultant_chunk_ranges(&w->plan->steps[task->step]->ijk, task->part.index,
                                  walk_task_chunks(task));
}

static void run_E_J(const walk *w, const walk_task *task, arena scratch) {
    const uint32_t item = task->range.from;
    if (is_skipped(w, task->step))
        return;
    if (task->kind == TASK_CODOMAIN_E_J) {
        const kernel_table table = table_of(w, task->step);
        keep_codomain_E_J(&table, item, task->part.index, scratch);
    } else {
        const kernel_table table = table_for_points(w, task->step, item);
        keep_point_E_J(&table, walk_point(w, w->plan->slot_list[item]), task->part.index, scratch);
    }
}

/* They wait in the next curve's place. */
static void run_powers(const walk *w, const walk_task *task, arena scratch) {
    const kernel_table table = table_of(w, task->step);
    xisog_powers(&table, &walk_curve(w, task->step + 1)->a, walk_curve(w, task->step), scratch);
}

static void run_codomain(const walk *w, const walk_task *task, arena scratch) {
    const field *F = w->F;
    const uint32_t step = task->step;
    const curve *E = walk_curve(w, step);
    curve *next = walk_curve(w, step + 1);
    if (is_skipped(w, step)) {
        if (task->kind == TASK_XISOG)
            curve_copy(F, next, E);
        return;
    }
    if (is_even(w, step)) {
        even_xisog(F, next, w->plan->factors[step]->value, kernel_of(w, step));
        return;
    }
    size_t first = (size_t)(step % w->plan->table_count) * w->plan->most_chunks;
    fe *pair = (fe *)w->codomain_chunks + (first + task->part.index) * w->pair_words;
    kernel_table table = table_of(w, step);
    const bool montgomery = w->plan->steps[step]->method == CODOMAIN_MONTGOMERY;
    if (!montgomery && (task->kind == TASK_CODOMAIN_RESULTANT || task->part.count == 0)) {
        index_ranges chunk = chunk_of(w, task);
        prefetch_table(w, &table, &chunk, FOR_CODOMAIN);
        resultant_codomain(&table, pair, task->range, &chunk, scratch);
    }
    if (task->kind == TASK_XISOG) {
        if (montgomery)
            xisog_montgomery(&table, next, E, scratch);
        else
            xisog(&table, next, E, w->plan->steps[step]->powers_apart ? &next->a : NULL, pair,
                  chunks_of(w, task), scratch);
        F->select(F, &next->a, is_real(w, step), &next->a, &E->a, 2);
    }
}

/* After a dummy or failed step the auxiliary points are unchanged, and give the old curve. */
static void run_recovery(const walk *w, const walk_task *task, arena scratch) {
    const point *first = walk_point(w, FIRST_AUXILIARY_SLOT);
    const point *const triple[] = {first, walk_point(w, FIRST_AUXILIARY_SLOT + 1),
                                   walk_point(w, FIRST_AUXILIARY_SLOT + 2)};
    curve *next = walk_curve(w, task->step + 1);
    if (w->plan->steps[task->step]->method == CODOMAIN_TRIPLE)
        curve_from_triple(w->F, next, triple, scratch);
    else
        curve_from_two_torsion(w->F, next, first, scratch);
}

static void push_points(const walk *w, const walk_task *task, const uint32_t *slots, size_t count,
                        arena scratch) {
    const point *points[PUSHED_AT_ONCE];
    fe *pairs[PUSHED_AT_ONCE];
    point *images[PUSHED_AT_ONCE]; /* in the place of the pairs */
    for (size_t i = 0; i < count; i++) {
        size_t chunk = (size_t)slots[i] * w->plan->most_chunks + task->part.index;
        points[i] = walk_point(w, slots[i]);
        prefetch(points[i], w->pair_words, task->kind == TASK_XEVAL);
        pairs[i] = task->part.count == 0 ? fe_take(w->F, &scratch, 2)
                                         : (fe *)w->point_chunks + chunk * w->pair_words;
        images[i] = (point *)pairs[i];
    }
    const bool even = is_even(w, task->step);
    if (!even && (task->kind == TASK_POINT_RESULTANT || task->part.count == 0)) {
        kernel_table table = table_for_points(w, task->step, (size_t)(slots - w->plan->slot_list));
        index_ranges chunk = chunk_of(w, task);
        prefetch_table(w, &table, &chunk, FOR_IMAGES);
        resultant_points(&table, pairs, points, count, &chunk, scratch);
    }
    if (task->kind == TASK_XEVAL) {
        if (even)
            even_xeval(w->F, images, points, count, w->plan->factors[task->step]->value,
                       kernel_of(w, task->step), scratch);
        else
            xeval(w->F, images, points, (const fe *const *)pairs, count, chunks_of(w, task),
                  scratch);
        for (size_t i = 0; i < count; i++)
            point_select(w->F, walk_point(w, slots[i]), is_real(w, task->step), images[i],
                         points[i]);
    }
}

static void run_points(const walk *w, const walk_task *task, arena scratch) {
    if (is_skipped(w, task->step))
        return;
    for (size_t at = task->range.from; at < task->range.to; at += PUSHED_AT_ONCE) {
        size_t left = task->range.to - at;
        push_points(w, task, w->plan->slot_list + at, left < PUSHED_AT_ONCE ? left : PUSHED_AT_ONCE,
                    scratch);
    }
}

static void run_task(void *job, uint32_t number, unsigned worker) {
    const walk *w = job;
    const walk_task *task = &w->plan->tasks[number];
    arena scratch = walk_scratch(w, worker);
    switch (task->kind) {
    case TASK_XMUL:
    case TASK_XMUL_CHOSEN:
    case TASK_XMUL_OPPOSITE:
        run_chain(w, task, scratch);
        break;
    case TASK_DOUBLINGS:
    case TASK_ADDITIONS:
        run_ladder(w, task, scratch);
        break;
    case TASK_THREE_POINT_LADDER:
        run_three_point_ladder(w, task, scratch);
        break;
    case TASK_CLEAR:
        order_clear_from(w->order, walk_point(w, task->chain.target), walk_curve(w, 0),
                         w->order->params->factor_count, scratch);
        break;
    case TASK_LEGENDRE:
        *w->exchanged = mask_not(w->F->is_square(w->F, w->cubic));
        break;
    case TASK_KPS:
        run_kps(w, task, scratch);
        break;
    case TASK_POWERS:
        run_powers(w, task, scratch);
        break;
    case TASK_CODOMAIN_E_J:
    case TASK_POINT_E_J:
        run_E_J(w, task, scratch);
        break;
    case TASK_CODOMAIN_RESULTANT:
    case TASK_XISOG:
        run_codomain(w, task, scratch);
        break;
    case TASK_RECOVER:
        run_recovery(w, task, scratch);
        break;
    case TASK_POINT_RESULTANT:
    case TASK_XEVAL:
        run_points(w, task, scratch);
        break;
    }
}

static void begin_run(walk *w) {
    const walk_plan *plan = w->plan;
    for (uint32_t i = 0; plan->shortcut_steps.to > 0 && i < 3; i++)
        point_copy(w->F, walk_point(w, plan->shortcut_slot + i),
                   walk_point(w, plan->basis_slots[i]));
    for (size_t i = 0; !plan->secret_bits && i < plan->ladder_count; i++)
        multiply_out(ladder_product(w, i), factors_of(w, plan->ladders[i].factors));
}

static task_label label_task(const void *job, uint32_t number) {
    const walk *w = job;
    return walk_task_label(w->plan, &w->plan->tasks[number], w->found);
}

engine_status walk_run(walk *w) {
    begin_run(w);
    return engine_execute(w->e, &(graph_job){&w->plan->order, run_task, label_task, w, w->plan});
}

void walk_run_alone(walk *w) {
    begin_run(w);
    for (uint32_t rank = 0; rank < w->plan->order.count && !engine_is_cancelled(w->e); rank++)
        run_task(w, w->plan->order.list[rank].task, 0);
}
