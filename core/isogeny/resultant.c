/* For points i, j and t, Semaev's summation polynomial in Edwards coordinates gives
 *
 *     (v_t u + u_t v at i + j) (the same at i - j)  ~  q0 u_i^2 + q1 u_i v_i + q2 v_i^2,
 *
 *     q0 = m (u_t^2 + v_t^2) - (m + ae) u_t^2,   q1 = 2 cuv u_t v_t,
 *     q2 = m (u_t^2 + v_t^2) - (m + de) v_t^2,
 *
 * with j's constants from kernel_table.h. E_J is the product of these quadratics over a block.
 * Negating v_t negates q1, so a point's two resultants are the even terms of one polynomial plus
 * and minus its odd terms. The codomain takes t = (0 : 1) and (1 : 0), where only even terms are
 * left.
 *
 * A pass serves several items, points or codomain products, at once. Each item has `share`
 * neighbouring lanes, which take different blocks of J or points of K. */
#include "resultant.h"

#include "remainder_tree.h"
#include "simd.h"

typedef struct pass {
    const kernel_table *table;
    const field *F, *W; /* W is F->vector */
    poly_ring ring;
    unsigned share;
    lane_map window; /* the lanes of the table that are being read */
    unsigned idle;   /* a bit for each lane that the window does not fill */
    unsigned used;   /* the products kept for each item: 1 or 2 */
    uint32_t sure_rows;
    bool started;
    fe *product; /* two elements */
    fe *room;    /* QUADRATIC_ELEMENTS, and one for a masked factor */
} pass;

size_t resultant_scratch_words(const field *F, const index_system *ijk) {
    size_t length =
        2 * (size_t)ijk->block_size + 1 + (ijk->method == RESULTANT_TREE ? ijk->rows : 0);
    return (6 * length + poly_scratch_elements(length)) * arena_round(F->vector->words);
}

static pass begin_pass(const kernel_table *table, unsigned items, unsigned used, arena *scratch) {
    const field *F = table->F, *W = F->vector;
    return (pass){
        .table = table,
        .F = F,
        .W = W,
        .ring = {W, table->ijk->karatsuba_from},
        .share = F->lanes / items,
        .used = used,
        .sure_rows = sure_rows(table->ijk),
        .product = fe_take(W, scratch, 2),
        .room = fe_take(W, scratch, QUADRATIC_ELEMENTS + 1),
    };
}

/* Aims the window at the next entries of a list, from `first`. Returns how many it covers. */
static uint32_t open_window(pass *s, uint32_t first, uint32_t end) {
    const unsigned lanes = s->F->lanes;
    if (lanes == 1)
        return 1;
    const unsigned offset = first % lanes, share = s->share;
    uint32_t count = lanes - offset < share ? lanes - offset : share;
    count = end - first < count ? end - first : count;
    s->window = 0;
    s->idle = 0;
    for (unsigned i = 0; i < lanes; i++) {
        unsigned place = i & (share - 1);
        s->window |= lane_map_entry(i, offset + (place < count ? place : 0));
        s->idle |= (unsigned)(place >= count) << i;
    }
    return count;
}

/* n consecutive elements of the table, as each item sees them through the window. */
static const fe *through_window(const pass *s, const fe *elements, size_t n) {
    const field *F = s->F, *W = s->W;
    if (F->lanes == 1)
        return elements;
    for (size_t at = 0; at < n * W->words; at += W->words)
        F->simd->shuffle(F, s->room + at, elements + at, elements + at, s->window);
    return s->room;
}

/* Multiplies `used` consecutive factors into the products. */
static inline void multiply_in(pass *s, const fe *factors) {
    const field *F = s->F, *W = s->W;
    fe *room = s->room + QUADRATIC_ELEMENTS * W->words;
    for (size_t at = 0; at < s->used * W->words; at += W->words) {
        const fe *factor = lanes_blend(F, room, factors + at, W->one, s->idle);
        if (s->started)
            fe_mul(W, s->product + at, s->product + at, factor);
        else
            fe_copy(W, s->product + at, factor, 1);
    }
    s->started = true;
}

/* The same for a row's factors, which become 1 if the true degree lacks that row. */
static void multiply_row_in(pass *s, fe *factors, uint32_t row) {
    const field *W = s->W;
    for (size_t at = 0; row >= s->sure_rows && at < s->used * W->words; at += W->words)
        W->select(W, factors + at, row_is_surplus(s->table, row), W->one, factors + at, 1);
    multiply_in(s, factors);
}

/* Multiplies each item's lanes together, and writes its `used` products. The first step moves the
 * second products into the lanes that the first ones give up. */
static void end_pass(pass *s, fe *const *results, size_t items) {
    const field *F = s->F, *W = s->W;
    const size_t w = W->words, words = F->words;
    fe *first = s->product, *second = first + (s->used - 1) * w;
    for (size_t at = 0; !s->started && at < s->used * w; at += w)
        fe_copy(W, first + at, W->one, 1);

    fe *targets[MAX_LANES];
    if (s->share == 1) {
        for (size_t k = 0; k < s->used; k++) {
            for (size_t i = 0; i < items; i++)
                targets[i] = results[i] + k * words;
            lanes_scatter(F, targets, first + k * w, items);
        }
        return;
    }
    for (unsigned partner = 1; partner < s->share; partner *= 2) {
        lane_map own = 0, other = 0;
        for (unsigned i = 0; i < F->lanes; i++) {
            own |= lane_map_entry(i, i + i % 2 * F->lanes);
            other |= lane_map_entry(i, (i ^ partner) + i % 2 * F->lanes);
        }
        F->simd->shuffle(F, s->room, first, second, other);
        F->simd->shuffle(F, first, first, second, own);
        fe_mul(W, first, first, s->room);
        second = first;
    }
    lane_map packed = 0;
    for (unsigned i = 0; i < items * s->used; i++) {
        packed |= lane_map_entry(i, i / s->used * s->share + i % s->used);
        targets[i] = results[i / s->used] + i % s->used * words;
    }
    F->simd->shuffle(F, first, first, first, packed);
    lanes_scatter(F, targets, first, items * s->used);
}

static const fe *block_constants(const pass *s, uint32_t block, size_t k) {
    size_t entry = (size_t)(block / s->F->lanes) * s->table->ijk->block_size + k;
    return through_window(s, s->table->quadratics + entry * QUADRATIC_ELEMENTS * s->W->words,
                          QUADRATIC_ELEMENTS);
}

static const fe *rest_point(const pass *s, const fe *list, uint32_t k) {
    return through_window(s, list + 2 * s->W->words * (k / s->F->lanes), 2);
}

size_t kept_words(const field *F, const index_system *ijk) {
    return ijk->keeps_E_J ? F->vector->words * row_elements(ijk) * (ijk->blocks / ijk->lanes) : 0;
}

/* Where the E_J of the window at this block is kept, or else room for it. */
static fe *place_of_E_J(const pass *s, size_t item, uint32_t block, arena *scratch) {
    const index_system *ijk = s->table->ijk;
    if (!ijk->keeps_E_J)
        return fe_take(s->W, scratch, row_elements(ijk));
    return s->table->kept + item * kept_words(s->F, ijk) +
           s->W->words * row_elements(ijk) * (block / ijk->lanes);
}

/* The even terms of E_J or its odd ones, as the rows of a matrix take them. Its factors have the
 * given degree: 2 for a point, and 1 for the codomain, which has only even terms. */
static winograd_terms terms_of(const pass *s, const fe *E_J, size_t degree, size_t odd) {
    const index_system *ijk = s->table->ijk;
    const size_t w = s->W->words;
    return (winograd_terms){
        E_J + odd * w, E_J + (row_monomials(ijk) + odd) * w, .a_step = (ptrdiff_t)(degree * w),
        .b_step = (ptrdiff_t)(ijk->no_images ? w : 2 * w), .count = ijk->block_size + 1 - odd};
}

static void multiply_out_E_J(const pass *s, fe *E_J, const fe *factors, size_t degree,
                             arena scratch) {
    const index_system *ijk = s->table->ijk;
    poly_product(&s->ring, E_J, factors, ijk->block_size, degree, scratch);
    for (size_t odd = 0; ijk->winograd && odd < degree; odd++) {
        const winograd_terms terms = terms_of(s, E_J, degree, odd);
        winograd_correction(s->W, E_J + (row_monomials(ijk) + odd) * s->W->words, terms.a,
                            terms.a_step, terms.count);
    }
}

/* Their sum at a row, times a constant that all of the isogeny's resultants share. */
static void matrix_row(const pass *s, fe *r, winograd_terms *terms, uint32_t row, arena scratch) {
    const field *F = s->F;
    const index_system *ijk = s->table->ijk;
    const size_t w = s->W->words, odd = ijk->block_size + 1 - terms->count;
    terms->b = s->table->rows + ((size_t)(row / F->lanes) * row_elements(ijk) + odd) * w;
    terms->lane = row % F->lanes;
    if (ijk->winograd) {
        terms->b_correction = terms->b + row_monomials(ijk) * w;
        F->simd->winograd(F, r, terms, scratch);
    } else {
        lanes_dot(F, r, terms->a, terms->a_step, terms->b, terms->b_step, terms->count,
                  terms->lane);
    }
}

static fe *tree_values(const pass *s, const fe *coefficients, size_t step, size_t n,
                       arena *scratch) {
    size_t rows = s->table->ijk->rows;
    fe *values = fe_take(s->W, scratch, rows);
    tree_evaluate(&s->ring, values, s->table->tree, rows, coefficients, step, n, *scratch);
    return values;
}

/* `second` has a bit for each lane that serves the product of the v. */
static void codomain_E_J(const pass *s, fe *E_J, uint32_t block, unsigned second, arena scratch) {
    const field *F = s->F, *W = s->W;
    const size_t w = W->words, g = s->table->ijk->block_size;
    fe *linear = fe_take(W, &scratch, 2 * g), *t = fe_take(W, &scratch, 2);
    for (size_t k = 0; k < g; k++) {
        const fe *q = block_constants(s, block, k), *m = q + QUADRATIC_M * w;
        fe_sub(W, t, m, lanes_blend(F, t, q + QUADRATIC_M_DE * w, q + QUADRATIC_M_AE * w, second));
        fe_copy(W, linear + 2 * k * w, lanes_blend(F, t + w, m, t, second), 1);
        fe_copy(W, linear + (2 * k + 1) * w, lanes_blend(F, t + w, t, m, second), 1);
    }
    multiply_out_E_J(s, E_J, linear, 1, scratch);
}

static unsigned lanes_of_second(const pass *s, uint32_t first_item) {
    const unsigned all = (1U << s->F->lanes) - 1;
    return first_item == 1 ? all : all >> s->share << s->share;
}

void keep_codomain_E_J(const kernel_table *table, uint32_t item, uint32_t vector, arena scratch) {
    pass s = begin_pass(table, 1, 1, &scratch);
    const uint32_t block = vector * s.F->lanes;
    open_window(&s, block, table->ijk->blocks);
    fe *E_J = place_of_E_J(&s, item, block, &scratch);
    codomain_E_J(&s, E_J, block, lanes_of_second(&s, item), scratch);
}

static void codomain_block(pass *s, uint32_t item, uint32_t block, span rows, arena scratch) {
    const size_t w = s->W->words, g = s->table->ijk->block_size;
    fe *E_J = place_of_E_J(s, item, block, &scratch), *t = fe_take(s->W, &scratch, 1);
    if (!s->table->ijk->keeps_E_J)
        codomain_E_J(s, E_J, block, lanes_of_second(s, item), scratch);

    const bool tree = s->table->ijk->method == RESULTANT_TREE;
    fe *values = tree ? tree_values(s, E_J, w, g + 1, &scratch) : NULL;
    winograd_terms terms = terms_of(s, E_J, 1, 0);
    for (uint32_t row = rows.from; row < rows.to; row++) {
        if (!tree)
            matrix_row(s, t, &terms, row, scratch);
        multiply_row_in(s, tree ? values + row * w : t, row);
    }
}

void resultant_codomain(const kernel_table *table, fe *pair, span which, const index_ranges *chunk,
                        arena scratch) {
    const field *F = table->F, *W = F->vector;
    const unsigned items = points_per_pass(table->ijk, span_size(which));
    for (uint32_t item = which.from; item < which.to; item += items) {
        arena inner = scratch;
        pass s = begin_pass(table, items, 1, &inner);
        const unsigned second = lanes_of_second(&s, item);
        for (uint32_t block = chunk->blocks.from, n; block < chunk->blocks.to; block += n) {
            n = open_window(&s, block, chunk->blocks.to);
            codomain_block(&s, item, block, chunk->rows, inner);
        }
        for (uint32_t k = chunk->rest.from, n; k < chunk->rest.to; k += n) {
            n = open_window(&s, k, chunk->rest.to);
            const fe *uv = rest_point(&s, table->codomain_rest, k);
            multiply_in(&s, lanes_blend(F, s.room, uv, uv + W->words, second));
        }
        fe *const results[] = {pair + item * F->words, pair + F->words};
        end_pass(&s, results, items);
    }
}

/* What a pass knows of its points. */
enum { T_U, T_V, T_UU, T_VV, T_SUM, T_2UV, T_ELEMENTS };

/* Only E_J needs the elements from T_UU on. */
static const fe *read_points(const pass *s, const point *const *points, size_t count, bool for_E_J,
                             arena *scratch) {
    const field *F = s->F, *W = s->W;
    const size_t w = W->words;
    fe *t = fe_take(W, scratch, T_ELEMENTS);
    const fe *X[MAX_LANES] = {0}, *Z[MAX_LANES] = {0};
    for (size_t i = 0; i < count * s->share; i++) {
        X[i] = &points[i / s->share]->X;
        Z[i] = X[i] + F->words;
    }
    fe_hadamard(W, t + T_U * w, lanes_gather(F, s->room, X, count * s->share),
                lanes_gather(F, s->room + w, Z, count * s->share));
    if (for_E_J) {
        fe_mul(W, t + T_2UV * w, t + T_U * w, t + T_V * w);
        fe_sqr(W, t + T_UU * w, t + T_U * w);
        fe_sqr(W, t + T_VV * w, t + T_V * w);
        fe_add(W, t + T_2UV * w, t + T_2UV * w, t + T_2UV * w);
        fe_add(W, t + T_SUM * w, t + T_UU * w, t + T_VV * w);
    }
    return t;
}

/* 4M for each quadratic. */
static void points_E_J(const pass *s, fe *E_J, uint32_t block, const fe *t, arena scratch) {
    const field *W = s->W;
    const size_t w = W->words, g = s->table->ijk->block_size;
    fe *quadratics = fe_take(W, &scratch, 3 * g), *shared = fe_take(W, &scratch, 1);
    for (size_t k = 0; k < g; k++) {
        const fe *constants = block_constants(s, block, k);
        fe *q = quadratics + 3 * k * w;
        fe_mul(W, shared, constants + QUADRATIC_M * w, t + T_SUM * w);
        fe_mul(W, q, constants + QUADRATIC_M_AE * w, t + T_UU * w);
        fe_mul(W, q + 2 * w, constants + QUADRATIC_M_DE * w, t + T_VV * w);
        fe_mul(W, q + w, constants + QUADRATIC_CUV * w, t + T_2UV * w);
        fe_sub(W, q, shared, q);
        fe_sub(W, q + 2 * w, shared, q + 2 * w);
    }
    multiply_out_E_J(s, E_J, quadratics, 2, scratch);
}

void keep_point_E_J(const kernel_table *table, const point *P, uint32_t vector, arena scratch) {
    pass s = begin_pass(table, 1, 2, &scratch);
    const uint32_t block = vector * s.F->lanes;
    const fe *t = read_points(&s, &P, 1, true, &scratch);
    open_window(&s, block, table->ijk->blocks);
    fe *E_J = place_of_E_J(&s, 0, block, &scratch);
    points_E_J(&s, E_J, block, t, scratch);
}

/* For each row of a matrix, 2g + 1 unreduced products, or g + 1 by Winograd's method, and 2M. */
static void points_block(pass *s, size_t item, uint32_t block, span rows, const fe *t,
                         arena scratch) {
    const field *W = s->W;
    const size_t w = W->words, g = s->table->ijk->block_size;
    fe *E_J = place_of_E_J(s, item, block, &scratch);
    fe *even = fe_take(W, &scratch, 4), *odd = even + w, *factors = even + 2 * w;
    if (!s->table->ijk->keeps_E_J)
        points_E_J(s, E_J, block, t, scratch);

    const bool tree = s->table->ijk->method == RESULTANT_TREE;
    const fe *evens = tree ? tree_values(s, E_J, 2 * w, g + 1, &scratch) : NULL;
    const fe *odds = tree ? tree_values(s, E_J + w, 2 * w, g, &scratch) : NULL;
    winograd_terms even_terms = terms_of(s, E_J, 2, 0), odd_terms = terms_of(s, E_J, 2, 1);
    for (uint32_t row = rows.from; row < rows.to; row++) {
        if (tree) {
            const fe *uv = s->table->rows + 2 * w * row;
            fe_mul(W, even, evens + row * w, uv);
            fe_mul(W, odd, odds + row * w, uv + w);
        } else {
            matrix_row(s, even, &even_terms, row, scratch);
            matrix_row(s, odd, &odd_terms, row, scratch);
        }
        fe_hadamard(W, factors, even, odd);
        multiply_row_in(s, factors, row);
    }
}

/* For `count` points from `first` on. */
static void points_pass(const kernel_table *table, fe *const *pairs, const point *const *points,
                        size_t first, size_t count, unsigned items, const index_ranges *chunk,
                        arena scratch) {
    pass s = begin_pass(table, items, 2, &scratch);
    const field *W = s.W;
    const size_t w = W->words;
    const bool finds_E_J = span_size(chunk->blocks) > 0 && !table->ijk->keeps_E_J;
    const fe *t = read_points(&s, points + first, count, finds_E_J, &scratch);
    fe *cross = fe_take(W, &scratch, 4);
    for (uint32_t block = chunk->blocks.from, n; block < chunk->blocks.to; block += n) {
        n = open_window(&s, block, chunk->blocks.to);
        points_block(&s, first, block, chunk->rows, t, scratch);
    }
    /* Velu: 4M for each point of K. */
    for (uint32_t k = chunk->rest.from, n; k < chunk->rest.to; k += n) {
        n = open_window(&s, k, chunk->rest.to);
        const fe *uv = rest_point(&s, table->rest, k);
        fe_mul(W, cross, t + T_V * w, uv);
        fe_mul(W, cross + w, t + T_U * w, uv + w);
        fe_hadamard(W, cross + 2 * w, cross, cross + w);
        multiply_in(&s, cross + 2 * w);
    }
    end_pass(&s, pairs + first, count);
}

/* Infinity in K gives the factors (X, Z). Where it has no x = 0 to cancel it, (Z, X) does. */
static void cancel_last_surplus(const kernel_table *table, fe *pair, const point *P,
                                arena scratch) {
    const field *F = table->F;
    const instance_mask odd = surplus_is_odd(table);
    fe *factor = fe_take(F, &scratch, 1);
    for (size_t i = 0; i < 2; i++, pair += F->words) {
        F->select(F, factor, odd, i == 0 ? Z_OF(F, P) : &P->X, F->one, 1);
        fe_mul(F, pair, pair, factor);
    }
}

void resultant_points(const kernel_table *table, fe *const *pairs, const point *const *points,
                      size_t count, const index_ranges *chunk, arena scratch) {
    CONTRACT(!table->ijk->no_images);
    for (size_t done = 0, n; done < count; done += n) {
        unsigned items = points_per_pass(table->ijk, count - done);
        n = items < count - done ? items : count - done;
        points_pass(table, pairs, points, done, n, items, chunk, scratch);
    }
    for (size_t i = 0; cancels_surplus(table->ijk, chunk) && i < count; i++)
        cancel_last_surplus(table, pairs[i], points[i], scratch);
}
