/* What a walk's tasks hand to each other. Only the simulator asks. */
#include "walk_plan.h"

#include "kernel_table.h"

enum { POINT = 2 }; /* elements, as in a curve or a pair of resultants */

static span overlap(span a, span b) {
    const uint32_t from = MAX(a.from, b.from);
    return (span){from, MAX(from, MIN(a.to, b.to))};
}

/* The part of a KPS task's chunk that a later task reads. */
static size_t table_elements(const walk_plan *plan, const walk_task *kps, const walk_task *reader) {
    const degree_plan *degree = plan->steps[kps->step];
    const index_system *ijk = &degree->ijk;
    const index_ranges *written = &degree->chunks[kps->part.index].part;
    const uint32_t index = reader->part.index;
    index_ranges read = {.blocks = {index * ijk->lanes, (index + 1) * ijk->lanes}};
    if (!is_E_J(reader)) {
        read = resultant_chunk_ranges(ijk, index, walk_task_chunks(reader));
        read.blocks.to = ijk->keeps_E_J ? read.blocks.from : read.blocks.to;
    }
    const index_ranges both = {overlap(written->rows, read.rows),
                               overlap(written->blocks, read.blocks),
                               overlap(written->rest, read.rest)};
    return kernel_table_vectors(ijk, &both) * ijk->lanes;
}

static size_t elements(const walk_plan *plan, const walk_task *writer, const walk_task *reader) {
    switch (writer->kind) {
    case TASK_XMUL:
    case TASK_XMUL_CHOSEN:
    case TASK_XMUL_OPPOSITE:
        return (size_t)POINT * writer->chain.points;
    case TASK_DOUBLINGS:
        return (size_t)POINT * (reader->kind == TASK_ADDITIONS ? span_size(writer->range) : 1);
    case TASK_KPS:
        return reader->kind >= TASK_CODOMAIN_E_J && reader->step == writer->step
                   ? table_elements(plan, writer, reader)
                   : 0;
    case TASK_CODOMAIN_E_J:
    case TASK_POINT_E_J: {
        const index_system *ijk = &plan->steps[writer->step]->ijk;
        return (size_t)ijk->lanes * (writer->kind == TASK_POINT_E_J
                                         ? row_elements(ijk)
                                         : ijk->block_size + 1 + ijk->winograd);
    }
    case TASK_POINT_RESULTANT:
        return (size_t)POINT * span_size(writer->range);
    case TASK_XEVAL: /* KPS waits only for it to be done with a table */
        return reader->kind == TASK_KPS ? POINT : (size_t)POINT * span_size(writer->range);
    default:
        return POINT;
    }
}

double walk_bytes(const void *owner, uint32_t before, uint32_t after) {
    const walk_plan *plan = owner;
    return (double)(elements(plan, &plan->tasks[before], &plan->tasks[after]) *
                    plan->element_bytes);
}
