#include "kps_chunk.h"

#include <string.h>

/* Each of the three progressions starts with at most a few ladders of 2 * 20 steps. */
enum { SEED_STEPS = 384 };

#define ABSENT UINT32_MAX

typedef struct builder {
    uint32_t *slot_of; /* by multiple */
    uint32_t *depth;   /* by slot */
    dac_step *steps;
    uint32_t length;
    uint32_t width; /* steps that run at once */
} builder;

static uint32_t multiples_in(const index_system *ijk, const index_ranges *part) {
    return span_size(part->blocks) * ijk->block_size + span_size(part->rest) +
           span_size(part->rows);
}

static size_t most_steps(const index_system *ijk, const index_ranges *part) {
    return multiples_in(ijk, part) + (ijk->degree < SEED_STEPS ? ijk->degree : SEED_STEPS);
}

size_t kps_chunk_storage_size(const index_system *ijk, const index_ranges *part) {
    return most_steps(ijk, part) * sizeof(dac_step) + multiples_in(ijk, part) * sizeof(uint32_t);
}

size_t kps_chunk_scratch_size(const index_system *ijk, const index_ranges *part) {
    size_t slots = most_steps(ijk, part) + 1;
    return slots * sizeof(dac_step) + (ijk->degree + 2 * slots + 1) * sizeof(uint32_t);
}

static uint32_t distance(uint32_t a, uint32_t b) {
    return a > b ? a - b : b - a;
}

static bool has(const builder *b, uint32_t multiple) {
    return b->slot_of[multiple] != ABSENT;
}

static uint32_t depth_of(const builder *b, uint32_t multiple) {
    return b->depth[b->slot_of[multiple]];
}

static void add(builder *b, uint32_t x, uint32_t y) {
    dac_step step = {b->slot_of[x], b->slot_of[y], b->slot_of[distance(x, y)]};
    b->steps[b->length++] = step;
    b->slot_of[x + y] = b->length;
    b->depth[b->length] =
        1 + MAX(b->depth[step.difference], MAX(b->depth[step.a], b->depth[step.b]));
}

/* Reaches a multiple of `unit` by a ladder, or sooner from two neighbours of its half. */
static void reach_by_halves(builder *b, uint32_t multiple, uint32_t unit) {
    if (has(b, multiple))
        return;
    uint32_t low = multiple / unit / 2 * unit, high = multiple - low;
    if (low == high && !has(b, low) && has(b, low - unit) && has(b, low + unit) &&
        has(b, 2 * unit)) {
        add(b, low - unit, low + unit);
        return;
    }
    reach_by_halves(b, low, unit);
    reach_by_halves(b, high, unit);
    add(b, low, high);
}

/* Reaches the next term of a progression from the term 1, 2 or 4 places back, whichever is ready
 * soonest, so that `width` strands can advance together. */
static void reach_term(builder *b, uint32_t term, uint32_t unit, uint32_t stride) {
    if (has(b, term))
        return;
    uint32_t best_jump = 0, best_depth = UINT32_MAX;
    for (uint32_t jump = stride; jump <= stride * b->width && jump < term; jump *= 2) {
        uint32_t before = term - jump, gap = distance(before, jump);
        if (!has(b, before) || !has(b, gap))
            continue;
        uint32_t doublings = (uint32_t)__builtin_ctz(jump / unit);
        uint32_t depth =
            MAX(depth_of(b, unit) + doublings, MAX(depth_of(b, before), depth_of(b, gap)));
        if (depth < best_depth)
            best_jump = jump, best_depth = depth;
    }
    if (best_jump == 0) {
        reach_by_halves(b, term, unit);
        return;
    }
    reach_by_halves(b, best_jump, unit);
    add(b, term - best_jump, best_jump);
}

/* Terms unit + stride * i, for i in the range. Returns the end of their slots. */
static uint32_t *reach_progression(builder *b, uint32_t *slots, uint32_t unit, uint32_t stride,
                                   span range) {
    for (uint32_t i = range.from; i < range.to; i++) {
        reach_by_halves(b, unit, 1);
        reach_term(b, unit + stride * i, unit, stride);
        *slots++ = b->slot_of[unit + stride * i];
    }
    return slots;
}

/* Writes the steps in order of depth, and leaves each old slot's new number in b->depth. */
static void sort_by_depth(builder *b, dac_step *sorted, uint32_t *next_at_depth) {
    memset(next_at_depth, 0, (b->length + 2) * sizeof *next_at_depth);
    for (uint32_t slot = 0; slot <= b->length; slot++)
        next_at_depth[b->depth[slot] + 1]++;
    for (uint32_t depth = 1; depth <= b->length; depth++)
        next_at_depth[depth] += next_at_depth[depth - 1];
    uint32_t *moved = b->depth;
    for (uint32_t slot = 1; slot <= b->length; slot++) {
        const dac_step *step = &b->steps[slot - 1];
        moved[slot] = next_at_depth[b->depth[slot]]++;
        sorted[moved[slot] - 1] =
            (dac_step){moved[step->a], moved[step->b], moved[step->difference]};
    }
}

void kps_chunk_init(kps_chunk *chunk, const index_system *ijk, const index_ranges *part,
                    void *storage, void *scratch) {
    size_t capacity = most_steps(ijk, part);
    uint32_t *slots = storage;
    dac_step *steps = (dac_step *)(slots + multiples_in(ijk, part));

    builder b = {.steps = scratch, .width = ceil_div(ijk->lanes, 2)};
    b.slot_of = (uint32_t *)(b.steps + capacity + 1);
    b.depth = b.slot_of + ijk->degree;
    memset(b.slot_of, 0xff, ijk->degree * sizeof *b.slot_of);
    b.slot_of[0] = b.slot_of[1] = b.depth[0] = 0; /* a doubling's unused difference is slot 0 */

    uint32_t size = ijk->block_size, rest_unit = ijk->rows ? 2 : 1;
    uint32_t row_unit = 2 * ijk->blocks * size;
    span baby_steps = {part->blocks.from * size, part->blocks.to * size};
    uint32_t *rest_slots = reach_progression(&b, slots, 1, 2, baby_steps);
    uint32_t *row_slots = reach_progression(&b, rest_slots, rest_unit, rest_unit, part->rest);
    uint32_t *end = reach_progression(&b, row_slots, row_unit, 2 * row_unit, part->rows);

    sort_by_depth(&b, steps, b.depth + capacity + 1);
    for (uint32_t *slot = slots; slot < end; slot++)
        *slot = b.depth[*slot];
    *chunk = (kps_chunk){*part, {steps, b.length}, slots, rest_slots, row_slots};
}

size_t kps_chunk_used_size(const kps_chunk *chunk) {
    const dac_step *end = chunk->multiples.steps + chunk->multiples.length;
    return (size_t)((const char *)end - (const char *)chunk->block_slots);
}

void kps_chunk_move(kps_chunk *chunk, void *storage) {
    const uint32_t *old = chunk->block_slots;
    const uint32_t *slots = memcpy(storage, old, kps_chunk_used_size(chunk));
    chunk->block_slots = slots;
    chunk->rest_slots = slots + (chunk->rest_slots - old);
    chunk->row_slots = slots + (chunk->row_slots - old);
    chunk->multiples.steps =
        (const dac_step *)(slots + ((const uint32_t *)chunk->multiples.steps - old));
}

uint32_t surplus_to_check(const index_system *ijk, const kps_chunk *chunk, uint32_t index) {
    if (index + (ijk->degree - ijk->least) / 2 < rest_size(ijk))
        return 0;
    const uint32_t slot = chunk->rest_slots[index - chunk->part.rest.from];
    for (uint32_t i = slot; i < chunk->multiples.length; i++) {
        const dac_step *step = &chunk->multiples.steps[i];
        if (step->a == slot || step->b == slot || step->difference == slot)
            return 0;
    }
    return (index + 1) * (ijk->rows ? 2 : 1);
}
