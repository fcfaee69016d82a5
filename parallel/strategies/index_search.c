#include "index_search.h"

#include <math.h>

typedef struct index_search {
    cost_model *model;
    index_wishes wishes;
    uint32_t smallest; /* J must fit the smallest degree that the index system serves */
    index_system best;
    double least;
} index_search;

/* Unless a routine fuses them, the sums and corrections take back what the products save in all but
 * large degrees. The papers' counts leave sums out, and so must not have it. */
static bool winograd_pays(const routine_costs *k, uint32_t degree, uint32_t size) {
    enum { SHORTEST_BLOCK = 3, LEAST_UNFUSED_DEGREE = 3000 };
    const double sums = 2 * (k->add + k->move);
    return size >= SHORTEST_BLOCK &&
           (k->winograd_pair > 0 || (degree >= LEAST_UNFUSED_DEGREE && sums > 0 && sums < k->term));
}

/* What comes before a chunk's resultants, as work. A time that cannot be shared counts for every
 * chunk. The weights, for uneven chunks and for what overlaps, gave the best simulated times. */
static double preparation(const index_search *s, const index_system *ijk,
                          const index_ranges *chunk) {
    cost_model *model = s->model;
    const routine_costs *k = &model->routines;
    double work = estimate_kps(model, ijk);
    if (s->wishes.chunks == 1 || ijk->lanes == 1 || ijk->blocks == 0)
        return work;
    work *= 1.6;
    double time = 0.7 * estimate_kps_of_blocks(model, ijk), lists = span_size(chunk->rows);
    if (ijk->keeps_E_J) {
        const double of_point = s->wishes.pushed > 0 ? cost_point_E_J(model, ijk) : 0;
        const double of_codomain = !s->wishes.images_only ? cost_codomain_E_J(model, ijk) : 0;
        const uint32_t vectors = ijk->blocks / ijk->lanes;
        work += vectors * (s->wishes.pushed * of_point + 2 * of_codomain) +
                s->wishes.chunks * k->handover;
        time += fmax(of_point, of_codomain) + k->handover;
        lists += (s->wishes.pushed + !s->wishes.images_only) * ijk->blocks;
    }
    const double kib = lists * row_elements(ijk) * k->element_bytes / 1024;
    return fmax(work, s->wishes.chunks * time) + s->wishes.chunks * kib * k->handover_kib;
}

static void weigh(index_search *s, const index_system *ijk) {
    /* The last chunk has the most rows and the first the most of K. */
    index_ranges chunk = resultant_chunk_ranges(ijk, s->wishes.chunks - 1, s->wishes.chunks);
    chunk.rest = resultant_chunk_ranges(ijk, 0, s->wishes.chunks).rest;
    double cost =
        preparation(s, ijk, &chunk) +
        s->wishes.chunks *
            ((!s->wishes.images_only ? cost_resultant_codomain(s->model, ijk, 2, &chunk) : 0) +
             cost_resultant_points(s->model, ijk, s->wishes.pushed, &chunk));
    if (cost < s->least) {
        s->least = cost;
        s->best = *ijk;
    }
}

/* For a secret degree, a matrix fits the smallest candidate, or the largest, or has one row less.
 */
static void consider(index_search *s, resultant_method method, uint32_t blocks, uint32_t size) {
    if (!(s->wishes.methods >> method & 1))
        return;
    index_system ijk = s->best;
    ijk.method = method;
    ijk.blocks = blocks;
    ijk.block_size = size;
    ijk.winograd =
        method == RESULTANT_MATRIX && winograd_pays(&s->model->routines, s->smallest, size);
    ijk.rows = blocks > 0 ? s->smallest / 2 / row_span(&ijk) : 0;
    ijk.keeps_E_J = method == RESULTANT_MATRIX && s->wishes.chunks > 1 && ijk.lanes > 1 && size > 1;
    if (ijk.keeps_E_J)
        weigh(s, &ijk);
    ijk.keeps_E_J = false;
    weigh(s, &ijk);
    const bool masks = method == RESULTANT_MATRIX && !s->wishes.masks_no_rows;
    const uint32_t most = masks ? ijk.degree / 2 / row_span(&ijk) : 0;
    for (ijk.rows = MAX(ijk.rows + 2, most) - 1; ijk.rows <= most; ijk.rows++)
        weigh(s, &ijk);
}

unsigned methods_of(isogeny_formula formula) {
    return formula == FORMULA_VELU        ? 1U << RESULTANT_NONE
           : formula == FORMULA_SQRT_VELU ? 1U << RESULTANT_TREE
                                          : ~0U;
}

index_system choose_index_system(cost_model *model, const multiplier *prime, index_wishes wishes) {
    /* A block has fewer than MAX_WINOGRAD_TERMS terms. Below this degree trees never beat matrices,
     * and searching them would slow every start. */
    enum { LARGEST_MATRIX_BLOCK = 32, TREES_MAY_WIN = 500 };
    const uint32_t lanes = model->routines.lanes;
    const uint32_t degree = multiplier_least(prime), pushed = wishes.pushed, chunks = wishes.chunks;
    index_search s = {
        .model = model,
        .wishes = wishes,
        .smallest = degree,
        .best = {.degree = prime->value,
                 .karatsuba_from = model->karatsuba_from,
                 .lanes = lanes,
                 .least = prime->least,
                 .no_images = pushed == 0},
        .least = INFINITY,
    };
    consider(&s, RESULTANT_NONE, 0, 0);
    const bool trees = degree >= TREES_MAY_WIN || !(wishes.methods >> RESULTANT_MATRIX & 1);
    const uint32_t share = lanes / points_per_pass(&s.best, pushed ? pushed : 1);
    const uint32_t unit = chunks > 1 ? lanes : 1;

    /* J is never much longer than I, since each pushed point pays for J again. */
    const uint32_t longest =
        (uint32_t)(0.7 * sqrt(degree)) + (chunks > 1 ? chunks * lanes : 1) + lanes;
    for (uint32_t blocks = unit; blocks <= longest; blocks += unit) {
        if (4 * (ceil_div(blocks, share) * share - blocks) > blocks && !trees)
            continue; /* too many idle lanes */
        for (uint32_t size = 1; blocks * size <= longest && 4 * blocks * size < degree; size++) {
            if (trees && (blocks == chunks * unit || (blocks <= lanes && lanes % blocks == 0)))
                consider(&s, RESULTANT_TREE, blocks, size);
            if (size <= LARGEST_MATRIX_BLOCK)
                consider(&s, RESULTANT_MATRIX, blocks, size);
        }
    }
    return s.best;
}
