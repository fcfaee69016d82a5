#include "index_system.h"

uint32_t points_per_pass(const index_system *ijk, size_t count) {
    enum { LONG_PASS = 64 };
    const bool fills_any =
        ijk->blocks % ijk->lanes == 0 && ijk->rows * ijk->block_size >= LONG_PASS;
    uint32_t width = ijk->keeps_E_J ? 1 : ijk->lanes;
    while (width > count + (width > 2 && !fills_any))
        width /= 2;
    return width;
}

/* Share `index` of `parts` of `size` items, cut at multiples of `unit`. */
static span share(uint32_t size, uint32_t unit, uint32_t index, uint32_t parts) {
    uint64_t units = ceil_div(size, unit);
    return (span){MIN(size, (uint32_t)(units * index / parts) * unit),
                  MIN(size, (uint32_t)(units * (index + 1) / parts) * unit)};
}

index_ranges resultant_chunk_ranges(const index_system *ijk, uint32_t index, uint32_t parts) {
    if (parts == 1) /* the usual case, in which the divisions would slow the planner */
        return (index_ranges){{0, ijk->rows}, {0, ijk->blocks}, {0, rest_size(ijk)}};
    /* Cutting J repeats no work, while each cut of I builds the blocks' polynomials again, unless
     * they are kept. A tree spans all of I. */
    uint32_t block_parts = ijk->keeps_E_J ? 1 : parts;
    if (ijk->method == RESULTANT_MATRIX)
        while (parts % block_parts != 0 || ceil_div(ijk->blocks, ijk->lanes) % block_parts != 0)
            block_parts--;
    return (index_ranges){
        .rows = share(ijk->rows, 1, index / block_parts, parts / block_parts),
        .blocks = share(ijk->blocks, ijk->lanes, index % block_parts, block_parts),
        .rest = share(rest_size(ijk), ijk->lanes, parts - 1 - index, parts),
    };
}

/* The table is a line of units: J's, then K's, then I's. A unit goes to the chunk that holds the
 * middle of its work. */
typedef struct unit_run {
    uint32_t items, unit;
    uint64_t item_work;
} unit_run;

static uint32_t items_before(const unit_run *run, uint64_t run_start, uint64_t position) {
    if (position <= run_start || run->items == 0)
        return 0;
    if (position >= run_start + run->items * run->item_work)
        return run->items;
    uint64_t unit_work = MIN(run->unit, run->items) * run->item_work;
    return MIN(run->items,
               (uint32_t)((position - run_start + unit_work / 2) / unit_work) * run->unit);
}

index_ranges kps_chunk_ranges(const index_system *ijk, uint32_t index, uint32_t parts) {
    /* Work in products: 6 for a multiple, or twice that with the moves between lanes; 6 for a
     * quadratic; and about 2 for each monomial of a row. */
    const uint64_t multiple = ijk->lanes > 1 ? 12 : 6, g = ijk->block_size;
    uint32_t row_unit = ijk->method == RESULTANT_TREE ? ijk->rows : ijk->lanes;
    const unit_run runs[] = {
        {ijk->blocks, ijk->lanes, (multiple + 6) * g},
        {rest_size(ijk), ijk->lanes, multiple},
        {ijk->rows, row_unit, multiple + (ijk->no_images ? 2 + 2 * g : 4 * g)},
    };
    uint64_t total = 0, start = 0;
    for (size_t i = 0; i < 3; i++)
        total += runs[i].items * runs[i].item_work;

    span spans[3];
    for (size_t i = 0; i < 3; i++) {
        spans[i] = (span){items_before(&runs[i], start, total * index / parts),
                          items_before(&runs[i], start, total * (index + 1) / parts)};
        start += runs[i].items * runs[i].item_work;
    }
    return (index_ranges){.blocks = spans[0], .rest = spans[1], .rows = spans[2]};
}
