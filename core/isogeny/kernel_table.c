#include "kernel_table.h"

#include "curve.h"
#include "remainder_tree.h"
#include "simd.h"

/* Where each list ends, in vectors. */
typedef struct table_layout {
    size_t quadratics, rest, codomain_rest, rows, tree;
} table_layout;

static table_layout layout_for(const index_system *ijk, uint32_t rows, uint32_t blocks,
                               uint32_t rest) {
    const size_t g = ijk->block_size;
    const bool tree = ijk->method == RESULTANT_TREE && rows > 0;
    table_layout end;
    end.quadratics = ceil_div(blocks, ijk->lanes) * g * QUADRATIC_ELEMENTS;
    end.rest = end.quadratics + 2 * (size_t)ceil_div(rest, ijk->lanes);
    end.codomain_rest = end.rest + (ijk->least ? end.rest - end.quadratics : 0);
    end.rows = end.codomain_rest +
               (tree ? 2 * (size_t)rows : (size_t)ceil_div(rows, ijk->lanes) * row_elements(ijk));
    end.tree = end.rows + (tree ? tree_elements(rows, g + 1) : 0);
    return end;
}

static table_layout layout_of(const index_system *ijk) {
    return layout_for(ijk, ijk->rows, ijk->blocks, rest_size(ijk));
}

size_t kernel_table_vectors(const index_system *ijk, const index_ranges *part) {
    return layout_for(ijk, span_size(part->rows), span_size(part->blocks), span_size(part->rest))
        .tree;
}

size_t kernel_table_words(const field *F, const index_system *ijk) {
    return arena_round(layout_of(ijk).tree * F->vector->words);
}

kernel_table kernel_table_at(const field *F, const index_system *ijk, fe *storage) {
    const size_t w = F->vector->words;
    table_layout end = layout_of(ijk);
    return (kernel_table){
        .F = F,
        .ijk = ijk,
        .quadratics = storage,
        .rest = storage + end.quadratics * w,
        .codomain_rest = storage + (ijk->least ? end.rest : end.quadratics) * w,
        .rows = storage + end.codomain_rest * w,
        .tree = storage + end.rows * w,
    };
}

/* Of a list that has so many vectors for each `lanes` items. */
static table_extent extent_of(const field *F, const fe *list, span items, size_t vectors) {
    const size_t words = vectors * F->vector->words, first = items.from / F->lanes;
    const size_t count = span_size(items) > 0 ? ceil_div(items.to, F->lanes) - first : 0;
    return (table_extent){list + first * words, count * words};
}

void kernel_table_extents(const kernel_table *table, table_extent extents[TABLE_LISTS],
                          const index_ranges *part) {
    const field *F = table->F;
    const index_system *ijk = table->ijk;
    extents[0] =
        extent_of(F, table->quadratics, part->blocks, (size_t)ijk->block_size * QUADRATIC_ELEMENTS);
    extents[1] = extent_of(F, table->rows, part->rows,
                           ijk->method == RESULTANT_MATRIX ? row_elements(ijk) : 0);
    extents[2] = extent_of(F, table->rest, part->rest, 2);
    extents[3] = extent_of(F, table->codomain_rest, part->rest, 2);
}

size_t kps_scratch_words(const field *F, const index_system *ijk, const kps_chunk *chunk) {
    size_t longest = ijk->method == RESULTANT_TREE ? ijk->rows + ijk->block_size + 1 : 0;
    return ((size_t)chunk->multiples.length + 1) * SLOT_ELEMENTS * F->words +
           (2 * longest + poly_scratch_elements(longest)) * arena_round(F->vector->words) +
           curve_scratch_words(F);
}

/* The kernel multiples, and room to gather some of them into lanes. */
typedef struct multiples {
    const field *F;
    const fe *slots;
    fe *room;
    const fe *X, *Z;
} multiples;

/* Gathers `count` points, whose slots are `step` apart in the list, and gives their (u, v). */
static void gather_points(multiples *m, fe *uv, const uint32_t *slots, size_t step, size_t count) {
    const field *F = m->F, *W = F->vector;
    const fe *X[MAX_LANES] = {0}, *Z[MAX_LANES] = {0};
    for (size_t i = 0; i < count; i++) {
        X[i] = m->slots + F->words * SLOT_ELEMENTS * slots[i * step];
        Z[i] = X[i] + F->words;
    }
    m->X = lanes_gather(F, m->room, X, count);
    m->Z = lanes_gather(F, m->room + W->words, Z, count);
    fe_hadamard(W, uv, m->X, m->Z);
}

/* 6M for each point of J, since e = 4XZ. */
static void fill_quadratics(const kernel_table *table, const kps_chunk *chunk, multiples *m,
                            const curve *E, arena scratch) {
    const field *F = table->F, *W = F->vector;
    const size_t w = W->words, g = table->ijk->block_size;
    const span blocks = chunk->part.blocks;
    fe *room = fe_take(W, &scratch, 6), *d = room + 2 * w, *e = room + 3 * w, *uv = room + 4 * w;
    const fe *a = lanes_broadcast(F, room, &E->a), *c = lanes_broadcast(F, room + w, C_OF(F, E));
    fe_sub(W, d, a, c);

    for (size_t block = blocks.from; block < blocks.to; block += F->lanes) {
        for (size_t k = 0; k < g; k++) {
            fe *q = table->quadratics + (block / F->lanes * g + k) * QUADRATIC_ELEMENTS * w;
            fe *sum = q + QUADRATIC_M * w, *de = q + QUADRATIC_M_DE * w;
            fe *ae = q + QUADRATIC_M_AE * w, *cuv = q + QUADRATIC_CUV * w;
            gather_points(m, uv, chunk->block_slots + (block - blocks.from) * g + k, g,
                          lanes_filled(F, block, blocks.to));
            fe_mul(W, e, m->X, m->Z);
            fe_mul(W, sum, c, uv);
            fe_add(W, e, e, e);
            fe_add(W, e, e, e);
            fe_mul(W, cuv, sum, uv + w);
            fe_mul(W, sum, sum, uv);
            fe_mul(W, de, d, e);
            fe_mul(W, ae, a, e);
            fe_add(W, sum, sum, de);
            fe_add(W, de, de, sum);
            fe_add(W, ae, ae, sum);
        }
    }
}

/* Half the true degree, for a lane of the vector field. All its lanes belong to one instance,
 * except in a SIMD batch. */
static int64_t true_half(const kernel_table *table, unsigned lane) {
    return (int64_t)(table->secret[lane / table->F->lanes].value / 2);
}

instance_mask row_is_surplus(const kernel_table *table, uint32_t row) {
    const int64_t needed = (int64_t)(row + 1) * row_span(table->ijk);
    instance_mask mask = {0};
    for (unsigned i = 0; i < table->F->vector->instances; i++)
        mask = mask_or(mask, mask_for_instance(i, ct_is_negative(true_half(table, i) - needed)));
    return mask;
}

/* Which lanes of a vector of K, from point `first` on, lie past its true end. */
static instance_mask rest_is_surplus(const kernel_table *table, size_t first) {
    const index_system *ijk = table->ijk;
    const int64_t per_row = row_span(ijk), sure = sure_rows(ijk);
    instance_mask mask = {0};
    for (unsigned i = 0; i < table->F->vector->instances; i++) {
        int64_t rest = true_half(table, i) - sure * per_row;
        for (int64_t row = sure; row < ijk->rows; row++)
            rest -= (int64_t)((ct_mask)per_row & ~ct_is_negative(rest - per_row));
        const int64_t index = (int64_t)(first + i % table->F->lanes);
        mask = mask_or(mask, mask_for_instance(i, ct_is_negative(rest - 1 - index)));
    }
    return mask;
}

instance_mask surplus_is_odd(const kernel_table *table) {
    instance_mask mask = {0};
    for (unsigned i = 0; i < table->F->instances; i++) {
        const uint64_t surplus = (table->ijk->degree - table->secret[i].value) / 2;
        mask = mask_or(mask, mask_for_instance(i, ct_from_bit(surplus & 1)));
    }
    return mask;
}

/* A surplus multiple would be a dummy if nothing depended on it. So each that may be one, and that
 * no later multiple is made from, is found again by a ladder. Writes the sum of their cross
 * differences, which is 0 unless one of the computations was faulty. */
static void compare_surplus(const kernel_table *table, fe *error, const kps_chunk *chunk, fe *slots,
                            const curve *E, arena scratch) {
    const field *F = table->F;
    const span rest = chunk->part.rest;
    point *again = point_take(F, &scratch);
    fe_zero(F, error, 1);
    for (uint32_t k = rest.from; k < rest.to; k++) {
        const limb multiple = surplus_to_check(table->ijk, chunk, k);
        if (multiple == 0)
            continue;
        const point *first = slot_point(F, slots, chunk->rest_slots[k - rest.from]);
        point_copy(F, again, slot_point(F, slots, 0));
        F->curve->ladder(F, &again, 1, E,
                         (scalar){&multiple, limbs_bit_length_var(&multiple, 1), multiple % 2 == 0},
                         scratch);
        fe_mul(F, &again->X, &again->X, Z_OF(F, first));
        fe_mul(F, Z_OF(F, again), Z_OF(F, again), &first->X);
        fe_add(F, error, error, &again->X);
        fe_sub(F, error, error, Z_OF(F, again));
    }
}

/* What stands for a surplus point of K has u = 1. This is its v, in the list for images or the one
 * for codomains: 0 for x = 1, 1 for infinity, and -1 for x = 0. */
static const fe *stand_ins(const kernel_table *table, fe *room, bool for_images, size_t first,
                           arena scratch) {
    const field *F = table->F, *W = F->vector;
    const index_system *ijk = table->ijk;
    if (!for_images || !ijk->dummy_free)
        return for_images || ijk->for_montgomery ? W->zero : W->one;
    fe *minus_one = fe_take(W, &scratch, 1);
    fe_sub(W, minus_one, W->zero, W->one);
    const unsigned turns = (rest_size(ijk) - first) % 2 == 0 ? 0x55 : 0xaa;
    fe_copy(W, room, lanes_blend(F, room, W->one, minus_one, turns & ((1U << F->lanes) - 1)), 1);
    return room;
}

/* Makes a vector of both lists from the one for images. `error`, unless it is NULL, displaces each
 * of its points. */
static void mask_rest(const kernel_table *table, size_t first, const fe *error, arena scratch) {
    const field *F = table->F, *W = F->vector;
    const size_t w = W->words, at = first / F->lanes * 2 * w;
    const instance_mask surplus = rest_is_surplus(table, first);
    const fe *uv = table->rest + at;
    fe *room = fe_take(W, &scratch, 1), *const lists[] = {table->codomain_rest, table->rest};
    for (size_t list = 0; list < 2; list++) {
        fe *u = lists[list] + at, *v = u + w;
        W->select(W, u, surplus, W->one, uv, 1);
        W->select(W, v, surplus, stand_ins(table, room, list == 1, first, scratch), uv + w, 1);
        if (error) {
            fe_tighten(W, v, v);
            fe_add(W, v, v, lanes_broadcast(F, room, error));
        }
    }
}

static void fill_rest(const kernel_table *table, const kps_chunk *chunk, multiples *m,
                      const fe *error, arena scratch) {
    const field *F = table->F, *W = F->vector;
    const span rest = chunk->part.rest;
    for (size_t k = rest.from; k < rest.to; k += F->lanes) {
        gather_points(m, table->rest + k / F->lanes * 2 * W->words,
                      chunk->rest_slots + k - rest.from, 1, lanes_filled(F, k, rest.to));
        if (table->ijk->least)
            mask_rest(table, k, k == rest.from ? error : NULL, scratch);
    }
}

/* r[k] = u^(n - k) v^k for k <= n, by doubling the degree or raising it by one. */
static void raise_monomials(const field *W, fe *r, const fe *uv, size_t n) {
    const size_t w = W->words;
    if (n == 1) {
        fe_copy(W, r, uv, 2);
    } else if (n % 2 == 1) {
        raise_monomials(W, r, uv, n - 1);
        fe_mul(W, r + n * w, r + (n - 1) * w, uv + w);
        for (size_t k = 0; k < n; k++)
            fe_mul(W, r + k * w, r + k * w, uv);
    } else {
        raise_monomials(W, r, uv, n / 2);
        for (size_t k = n + 1; k-- > 0;) {
            if (k % 2 == 0)
                fe_sqr(W, r + k * w, r + k / 2 * w);
            else
                fe_mul(W, r + k * w, r + k / 2 * w, r + (k / 2 + 1) * w);
        }
    }
}

static void fill_matrix(const kernel_table *table, const kps_chunk *chunk, multiples *m,
                        arena scratch) {
    const field *F = table->F, *W = F->vector;
    const index_system *ijk = table->ijk;
    const size_t w = W->words, g = ijk->block_size, lists = 2U - ijk->no_images;
    const span rows = chunk->part.rows;
    fe *uv = fe_take(W, &scratch, 2);
    for (size_t row = rows.from; row < rows.to; row += F->lanes) {
        gather_points(m, uv, chunk->row_slots + row - rows.from, 1, lanes_filled(F, row, rows.to));
        fe *monomials = table->rows + row / F->lanes * row_elements(ijk) * w;
        for (size_t at = 0; ijk->no_images && at < 2 * w; at += w)
            fe_sqr(W, uv + at, uv + at);
        raise_monomials(W, monomials, uv, lists * g);
        for (size_t odd = 0; ijk->winograd && odd < lists; odd++)
            winograd_correction(W, monomials + (row_monomials(ijk) + odd) * w, monomials + odd * w,
                                (ptrdiff_t)(lists * w), g + 1 - odd);
    }
}

/* Points of odd order have u != 0, as the tree needs. */
static void fill_tree(const kernel_table *table, const kps_chunk *chunk, multiples *m,
                      arena scratch) {
    const index_system *ijk = table->ijk;
    const poly_ring ring = {table->F->vector, ijk->karatsuba_from};
    const field *W = ring.F;
    const size_t w = W->words;
    fe *factors = fe_take(W, &scratch, 2 * (size_t)ijk->rows);
    for (size_t row = 0; row < ijk->rows; row++) {
        fe *uv = table->rows + 2 * row * w, *factor = factors + 2 * row * w;
        gather_points(m, uv, chunk->row_slots + row, 1, 1);
        fe_sqr(W, factor, uv);
        fe_sqr(W, factor + w, uv + w);
        fe_sub(W, factor + w, W->zero, factor + w);
    }
    tree_build(&ring, table->tree, factors, ijk->rows, ijk->block_size + 1, scratch);
}

void kps(const kernel_table *table, const kps_chunk *chunk, const point *P, const curve *E,
         arena scratch) {
    const field *F = table->F, *W = F->vector;
    const index_ranges *part = &chunk->part;
    fe *slots = fe_take(F, &scratch, ((size_t)chunk->multiples.length + 1) * SLOT_ELEMENTS);
    multiples m = {.F = F, .slots = slots, .room = fe_take(W, &scratch, 2)};
    point_copy(F, slot_point(F, slots, 0), P);
    F->curve->multiples(F, slots, E, &chunk->multiples, scratch);

    if (span_size(part->blocks) > 0)
        fill_quadratics(table, chunk, &m, E, scratch);
    fe *error = table->ijk->dummy_free ? fe_take(F, &scratch, 1) : NULL;
    if (error)
        compare_surplus(table, error, chunk, slots, E, scratch);
    fill_rest(table, chunk, &m, error, scratch);
    if (span_size(part->rows) > 0)
        (table->ijk->method == RESULTANT_TREE ? fill_tree : fill_matrix)(table, chunk, &m, scratch);
}
