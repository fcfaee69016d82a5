/* The arithmetic of field_1x8.h. A sum of products is kept as columns that have not carried. */
#include "field_1x8.h"

#include "fp_8x1.h"

#if SPLIT && VECTOR_LANES == 8

/* Elements need no alignment, and the reduction reads from any column on. */
typedef limb loose_vec __attribute__((vector_size(8 * LIMBS_1X8), aligned(8), may_alias));

#define VECTORS_OF(limbs) ((loose_vec *)(limbs))
#define FIELD_OF(F) ((const field_1x8 *)(F))

enum { MAX_COLUMN_VECTORS = 2 * MAX_VECTORS_1X8 + 1, LARGEST_GROUP = 7 };

/* What the vectors below carry into the next. */
typedef struct carries {
    vec tops; /* the bits of each column from the 52nd on */
    unsigned last;
} carries;

/* Once each column has taken the top of the one below, it carries 0 or 1. Those carries ripple as
 * they do in the sum of two masks: of the lanes that generate one, and that would pass one on. */
INLINE vec carry_vector(vec columns, carries *c) {
    const vec tops = columns >> RADIX_BITS;
    const vec sums = (columns & RADIX_MASK) + v_shift_in(tops, c->tops, 1);
    const unsigned generate = v_greater(sums, v_all(RADIX_MASK));
    const unsigned alive = v_greater(sums, v_all(RADIX_MASK - 1));
    const unsigned rippled = generate + alive + c->last;
    *c = (carries){tops, rippled >> LIMBS_1X8};
    return v_subtract_where(rippled ^ generate ^ alive, sums, v_all(RADIX_MASK)) & RADIX_MASK;
}

INLINE size_t vectors_for(size_t limbs) {
    return (limbs + LIMBS_1X8 - 1) / LIMBS_1X8;
}

/* Of the low columns that are left to reduce. Each turn but the last takes whole vectors. */
INLINE size_t digits_in_turn(const field_1x8 *S, size_t left) {
    return left <= S->row_count ? left : MIN(S->row_count, (left - 2) / LIMBS_1X8 * LIMBS_1X8);
}

/* ---- Products ---- */

/* A factor is cut into tiles of a few vectors, whose products are summed in registers. A term of
 * such a sum is a tile of a times a tile of b. */
typedef struct terms {
    const fe *a, *b;
    ptrdiff_t a_step, b_step, count;
} terms;

typedef enum half { LOW, HIGH } half;

INLINE vec add_half(vec sum, vec a, vec b, half which) {
    return which == LOW ? v_add_low(sum, a, b) : v_add_high(sum, a, b);
}

/* Adds one half of a's products with limb s of each vector of b, and with limb s + 4 to the second
 * sums. A triangle takes only the limbs of a above that of b. If b has so few limbs that
 * its last vectors hold padding, that is skipped. */
INLINE void add_limbs(vec sums[2][2 * LARGEST_TILE_1X8], const fe *a, const fe *b, size_t s,
                      half which, size_t tile, bool triangle, size_t b_limbs, size_t padded) {
    UNROLL
    for (size_t k = 0; k < tile; k++) {
        UNROLL
        for (size_t i = 0; i < 2; i++) {
            if (k + padded >= tile && LIMBS_1X8 * k + 4 * i + s >= b_limbs)
                continue;
            const vec factor = v_all(LIMBS_OF(b)[LIMBS_1X8 * k + 4 * i + s]);
            const vec above = (vec)(LANE_NUMBERS > 4 * i + s);
            UNROLL
            for (size_t j = triangle ? k : 0; j < tile; j++)
                sums[i][j + k] = add_half(sums[i][j + k], VECTORS_OF(a)[j],
                                          triangle && j == k ? factor & above : factor, which);
        }
    }
}

/* Those terms, and if it is set, the triangle of one more tile. */
typedef struct diagonal {
    terms tiles, of; /* each of the first is taken for each of the second */
    const fe *triangle;
    size_t b_limbs; /* from the first tile of b on, or SIZE_MAX to skip none */
    size_t padded;  /* so many of a tile's vectors can hold padding */
    bool mirrored;  /* the last term has the tiles of the first, in the other order */
} diagonal;

INLINE void add_diagonal_limbs(vec sums[2][2 * LARGEST_TILE_1X8], const diagonal *d, size_t s,
                               half which, size_t tile) {
    for (ptrdiff_t i = 0; i < d->tiles.count; i++) {
        /* Only the outermost terms can have a factor's last tile. That goes second. */
        const bool turned = d->mirrored && i > 0 && i + 1 == d->tiles.count;
        const fe *a = d->tiles.a + i * d->tiles.a_step, *b = d->tiles.b + i * d->tiles.b_step;
#pragma GCC unroll 1
        for (ptrdiff_t j = 0; j < d->of.count; j++, a += d->of.a_step, b += d->of.b_step)
            add_limbs(sums, turned ? b : a, turned ? a : b, s, which, tile, false,
                      i == 0 || turned ? d->b_limbs : SIZE_MAX, d->padded);
    }
    if (d->triangle)
        add_limbs(sums, d->triangle, d->triangle, s, which, tile, true,
                  d->tiles.count == 0 ? d->b_limbs : SIZE_MAX, d->padded);
}

/* Writes two tiles of columns, and adds what was in the first unless it is the lowest. By Horner's
 * rule, the sums move up a lane for each limb of b's vectors, and no factor has to. */
INLINE void sum_diagonal(vec *t, const diagonal *d, size_t tile, bool lowest) {
    vec sums[2][2 * LARGEST_TILE_1X8];
    clear(sums[0], 2 * tile);
    clear(sums[1], 2 * tile);
#pragma GCC unroll 1
    for (size_t s = 4; s-- > 0;) {
        add_diagonal_limbs(sums, d, s, HIGH, tile);
        UNROLL
        for (size_t j = 2 * tile; j-- > 0;) {
            sums[0][j] = v_shift_in(sums[0][j], j > 0 ? sums[0][j - 1] : v_all(0), 1);
            sums[1][j] = v_shift_in(sums[1][j], j > 0 ? sums[1][j - 1] : v_all(0), 1);
        }
        add_diagonal_limbs(sums, d, s, LOW, tile);
    }
    UNROLL
    for (size_t j = 0; j < 2 * tile; j++) {
        const vec sum = sums[0][j] + v_shift_in(sums[1][j], j > 0 ? sums[1][j - 1] : v_all(0), 4);
        t[j] = j < tile && !lowest ? t[j] + sum : sum;
    }
}

/* A square takes each product of different limbs once, doubles them, and adds the limbs' squares.
 */
INLINE void complete_square(vec *t, const fe *a, size_t vectors) {
    const vec interleaved = (LANE_NUMBERS >> 1) + (LANE_NUMBERS & 1) * LIMBS_1X8;
    for (size_t j = 0; j < vectors; j++, t += 2) {
        const vec x = VECTORS_OF(a)[j];
        const vec low = v_add_low(v_all(0), x, x), high = v_add_high(v_all(0), x, x);
        t[0] += t[0] + v_permute(low, high, interleaved);
        t[1] += t[1] + v_permute(low, high, interleaved + LIMBS_1X8 / 2);
    }
}

INLINE void sum_columns(vec *t, terms of, size_t tile, size_t tiles, size_t n, bool square) {
    const ptrdiff_t step = (ptrdiff_t)(LIMBS_1X8 * tile);
    const size_t padded = __builtin_constant_p(tiles) ? 1 : 3;
    for (size_t k = 0; k < 2 * tiles - 1; k++) {
        const size_t first = k < tiles ? 0 : k + 1 - tiles;
        const size_t end = square ? (k + 1) / 2 : k + 1 - first;
        const diagonal d = {{of.a + (ptrdiff_t)first * step, of.b + (ptrdiff_t)(k - first) * step,
                             step, -step, (ptrdiff_t)(end - first)},
                            of,
                            square && k % 2 == 0 ? of.a + (ptrdiff_t)(k / 2) * step : NULL,
                            n == SIZE_MAX ? n : n - (k - first) * (size_t)step,
                            padded,
                            !square};
        sum_diagonal(t + k * tile, &d, tile, k == 0);
    }
    t[2 * tiles * tile] = v_all(0);
    if (square)
        complete_square(t, of.a, tiles * tile);
}

/* ---- The reduction ---- */

INLINE limb sum_of_lanes(vec a) {
    a += v_shift_in(a, a, 4);
    a += v_shift_in(a, a, 2);
    return a[0] + a[1];
}

/* The digits times their rows, over p, rounded down: or 1 less, if the fraction is below 2^-40. A
 * row over p is its m over 2^(52 d). */
INLINE limb quotient_of_rows(const field_1x8 *S, const vec *digits, size_t count) {
    const loose_vec *top = VECTORS_OF(S->fractions[0] + S->row_count - count);
    const loose_vec *second = VECTORS_OF(S->fractions[1] + S->row_count - count);
    vec whole = v_all(0), fraction = v_all(0), more = v_all(0);
    for (size_t j = 0; j < vectors_for(count); j++) {
        whole = v_add_high(whole, digits[j], top[j]);
        fraction = v_add_low(fraction, digits[j], top[j]);
        more = v_add_high(more, digits[j], second[j]);
    }
    return sum_of_lanes(whole) + (sum_of_lanes(fraction + more) >> RADIX_BITS);
}

/* A turn moves the value of `count` digits into the columns above them, a few vectors at a time. */
typedef struct turn {
    carries c; /* of the result */
    vec high;  /* what the vectors below left for the next */
    const limb *digits;
    size_t count;
    const vec *rows;
    size_t width; /* of a row, in vectors */
    limb *columns;
    /* The last turn also takes a multiple of p away, and carries into the result. */
    limb quotient;
    limb *result;
} turn;

INLINE void add_table_row(vec *lows, vec *highs, const vec *row, limb digit, size_t group) {
    UNROLL
    for (size_t j = 0; j < group; j++) {
        lows[j] = v_add_low(lows[j], row[j], v_all(digit));
        highs[j] = v_add_high(highs[j], row[j], v_all(digit));
    }
}

INLINE void take_group(turn *w, size_t group, bool last) {
    vec lows[LARGEST_GROUP], highs[LARGEST_GROUP];
    const vec *row = w->rows;
    clear(lows, group);
    clear(highs, group);
#pragma GCC unroll 2
    for (size_t i = 0; i < w->count; i++, row += w->width)
        add_table_row(lows, highs, row, w->digits[i], group);
    if (last) {
        add_table_row(lows, highs, row, w->quotient, group);
        add_table_row(lows, highs, row + w->width, w->quotient >> RADIX_BITS, group);
    }
    UNROLL
    for (size_t j = 0; j < group; j++) {
        const vec sum = (VECTORS_OF(w->columns)[j] + lows[j]) + v_shift_in(highs[j], w->high, 1);
        w->high = highs[j];
        VECTORS_OF(last ? w->result : w->columns)[j] = last ? carry_vector(sum, &w->c) : sum;
    }
    w->rows += group, w->columns += LIMBS_1X8 * group;
    if (last)
        w->result += LIMBS_1X8 * group;
}

/* Groups of under four vectors would wait for their own sums. */
INLINE void take_groups(turn *w, bool last) {
    for (size_t left = w->width; left > 0;) {
        if (left % 5 == 0)
            take_group(w, 5, last), left -= 5;
        else if (left == 3)
            take_group(w, 3, last), left -= 3;
        else if (left % 6 == 0 || left == 11)
            take_group(w, 6, last), left -= 6;
        else if (left % 7 == 0 || left == 13)
            take_group(w, 7, last), left -= 7;
        else
            take_group(w, 4, last), left -= 4;
    }
}

/* Makes the low columns digits. */
INLINE turn begin_turn(const field_1x8 *S, vec *t, size_t count) {
    carries c = {0};
    for (size_t j = 0; j < vectors_for(count); j++)
        t[j] = carry_vector(t[j], &c);
    t[vectors_for(count)] += v_shift_in(v_all(0), c.tops + c.last, 1);
    const size_t width = S->vectors - S->zero_vectors;
    return (turn){.digits = (limb *)t,
                  count,
                  (const vec *)S->rows + (S->row_count - count) * width,
                  width,
                  .columns = (limb *)t + count + LIMBS_1X8 * S->zero_vectors};
}

/* r = t / R mod p. Less their multiple of p, the last turn's rows add up to hardly more than p, so
 * r is tight if t < R p / 2. Earlier turns' rows are two limbs further down, and count for nothing.
 */
__attribute__((noinline)) static void reduce_1x8(const field_1x8 *S, fe *r, vec *t) {
    size_t left = S->n;
    for (size_t count; (count = digits_in_turn(S, left)) < left;) {
        turn w = begin_turn(S, t, count);
        take_groups(&w, false);
        *VECTORS_OF(w.columns) += v_shift_in(v_all(0), w.high, 1);
        left -= count, t += count / LIMBS_1X8;
    }
    turn w = begin_turn(S, t, left);
    w.quotient = quotient_of_rows(S, t, left);
    *VECTORS_OF((limb *)t + left) += v_shift_in(v_all(0), v_all(w.quotient), 1);
    w.result = LIMBS_OF(r);
    for (const limb *low = w.digits + left; low < w.columns; low += LIMBS_1X8) {
        *VECTORS_OF(w.result) = carry_vector(*VECTORS_OF(low), &w.c);
        w.result += LIMBS_1X8;
    }
    take_groups(&w, true);
    for (; w.result < LIMBS_OF(r) + S->F.words; w.result += LIMBS_1X8)
        *VECTORS_OF(w.result) = v_all(0);
}

typedef void columns_routine(const field *F, vec *t, const terms *of);

#define DEFINE_PRODUCTS(name, tile, tiles, n)                                                      \
    static void mul_##name(const field *F, fe *r, const fe *a, const fe *b) {                      \
        vec t[MAX_COLUMN_VECTORS];                                                                 \
        sum_columns(t, (terms){a, b, 0, 0, 1}, tile, tiles, n, false);                             \
        reduce_1x8(FIELD_OF(F), r, t);                                                             \
    }                                                                                              \
    static void sqr_##name(const field *F, fe *r, const fe *a) {                                   \
        vec t[MAX_COLUMN_VECTORS];                                                                 \
        sum_columns(t, (terms){a, a, 0, 0, 1}, tile, tiles, n, true);                              \
        reduce_1x8(FIELD_OF(F), r, t);                                                             \
    }                                                                                              \
    static void columns_##name(const field *F, vec *t, const terms *of) {                          \
        (void)F, sum_columns(t, *of, tile, tiles, n, false);                                       \
    }                                                                                              \
    static void dot_##name(const field *F, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,      \
                           ptrdiff_t b_step, size_t count) {                                       \
        dot_1x8(F, r, (terms){a, b, a_step, b_step, (ptrdiff_t)count}, columns_##name);            \
    }                                                                                              \
    static void use_##name(field *F) {                                                             \
        F->mul = mul_##name, F->sqr = sqr_##name, F->dot = dot_##name;                             \
    }

OUT_OF_LINE void dot_1x8(const field *F, fe *r, terms all, columns_routine *columns) {
    const ptrdiff_t count = all.count, limit = (ptrdiff_t)FIELD_OF(F)->dot_limit;
    vec t[MAX_COLUMN_VECTORS], sum[MAX_VECTORS_1X8], part[MAX_VECTORS_1X8];
    for (ptrdiff_t done = 0; done < count; done += limit) {
        columns(F, t,
                &(terms){all.a + done * all.a_step, all.b + done * all.b_step, all.a_step,
                         all.b_step, MIN(count - done, limit)});
        reduce_1x8(FIELD_OF(F), count <= limit ? r : (fe *)(done == 0 ? sum : part), t);
        if (done > 0)
            F->add(F, done + limit < count ? (fe *)sum : r, (fe *)sum, (fe *)part);
    }
}

#define DEFINE_ONE_TILE(tile) DEFINE_PRODUCTS(tile_of_##tile, tile, 1, FIELD_OF(F)->n)
#define DEFINE_TILES(tile)                                                                         \
    DEFINE_PRODUCTS(tiles_of_##tile, tile, F->words / (size_t)(LIMBS_1X8 * (tile)), FIELD_OF(F)->n)

DEFINE_PRODUCTS(40_limbs, 5, 1, SIZE_MAX)
DEFINE_ONE_TILE(3)
DEFINE_ONE_TILE(4)
DEFINE_ONE_TILE(5)
DEFINE_ONE_TILE(6)
DEFINE_ONE_TILE(7)
DEFINE_TILES(4)
DEFINE_TILES(5)
DEFINE_TILES(6)

/* ---- Sums ---- */

/* a / 2^(bits - SUMMARY_BITS), rounded down. Where the limb above would lie past the end, none of
 * its bits are needed. */
INLINE limb summary_of(const field_1x8 *S, const fe *a) {
    const limb *top = LIMBS_OF(a) + S->summary_limb;
    const limb above = S->summary_limb + 1 < S->F.words ? top[1] : 0;
    return (top[0] >> S->summary_shift) + (above << (RADIX_BITS - S->summary_shift));
}

/* The summaries show a multiple of p that can go, and miss it only if the sum is within 2^-37 p of
 * it. So two tests leave a tight value. */
static void add_1x8(const field *F, fe *r, const fe *a, const fe *b) {
    const field_1x8 *S = FIELD_OF(F);
    const limb sum = summary_of(S, a) + summary_of(S, b), p = S->summary_of_p + 1;
    const vec once = v_all(~ct_is_negative((int64_t)(sum - p)));
    const vec twice = v_all(~ct_is_negative((int64_t)(sum - 2 * p)));
    carries c = {0};
    for (size_t j = 0; j < F->words; j += LIMBS_1X8) {
        const vec minus_p = *VECTORS_OF(S->minus_p + j);
        *VECTORS_OF(r + j) = carry_vector(
            *VECTORS_OF(a + j) + *VECTORS_OF(b + j) + (minus_p & once) + (minus_p & twice), &c);
    }
}

/* -b is 1 plus its complement. */
static void sub_1x8(const field *F, fe *r, const fe *a, const fe *b) {
    const field_1x8 *S = FIELD_OF(F);
    const limb least = summary_of(S, a) - summary_of(S, b) - 1;
    const vec once = v_all(ct_is_negative((int64_t)least));
    const vec twice = v_all(ct_is_negative((int64_t)(least + S->summary_of_p)));
    carries c = {v_all(1), 0};
    for (size_t j = 0; j < F->words; j += LIMBS_1X8) {
        const vec p = *VECTORS_OF(S->p + j);
        *VECTORS_OF(r + j) = carry_vector(
            *VECTORS_OF(a + j) + (*VECTORS_OF(b + j) ^ RADIX_MASK) + (p & once) + (p & twice), &c);
    }
}

static void hadamard_1x8(const field *F, fe *r, const fe *a, const fe *b) {
    carries sum = {0}, difference = {v_all(1), 0};
    for (size_t j = 0; j < F->words; j += LIMBS_1X8) {
        const vec x = *VECTORS_OF(a + j), y = *VECTORS_OF(b + j);
        *VECTORS_OF(r + j) = carry_vector(x + y, &sum);
        *VECTORS_OF(r + F->words + j) =
            carry_vector(x + (y ^ RADIX_MASK) + *VECTORS_OF(FIELD_OF(F)->twice_p + j), &difference);
    }
}

static void select_1x8(const field *F, fe *r, instance_mask mask, const fe *if_true,
                       const fe *if_false, size_t n) {
    const vec chosen = v_all(mask_at(mask, 0));
    for (size_t j = 0; j < n * F->words; j += LIMBS_1X8) {
        const vec a = *VECTORS_OF(if_true + j), b = *VECTORS_OF(if_false + j);
        *VECTORS_OF(r + j) = b ^ (chosen & (a ^ b));
    }
}

static void swap_1x8(const field *F, instance_mask mask, fe *a, fe *b, size_t n) {
    const vec chosen = v_all(mask_at(mask, 0));
    for (size_t j = 0; j < n * F->words; j += LIMBS_1X8) {
        const vec change = chosen & (*VECTORS_OF(a + j) ^ *VECTORS_OF(b + j));
        *VECTORS_OF(a + j) ^= change;
        *VECTORS_OF(b + j) ^= change;
    }
}

code_1x8 NAMED(code_1x8);

void NAMED(code_1x8)(field *F) {
    typedef void installer(field *);
    static installer *const one[] = {use_tile_of_3, use_tile_of_4, use_tile_of_5, use_tile_of_6,
                                     use_tile_of_7};
    static installer *const several[] = {use_tiles_of_4, use_tiles_of_5, use_tiles_of_6};
    const size_t tile = tile_1x8(F->mod.bits);
    if (FIELD_OF(F)->n == 40)
        use_40_limbs(F);
    else
        (F->words == LIMBS_1X8 * tile ? one[tile - 3] : several[tile - 4])(F);
    F->add = add_1x8, F->sub = sub_1x8, F->hadamard = hadamard_1x8;
    F->select = select_1x8, F->swap_if = swap_1x8;
}

#endif
