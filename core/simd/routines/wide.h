/* 8x1-way products and reductions that do not fit in registers. wide_products.h says how they are
 * cut up. Columns lie in memory, and may be negative, since Karatsuba's method subtracts.
 *
 * The functions take their widths at run time and call each other, so each is compiled once. */
#pragma once

#include "terms.h"

/* Limbs that are left over from whole strips go in short ones, and then singly. */
enum { STRIP = STRIP_OF(RADIX_BITS, REGISTERS), SHORT_STRIP = STRIP > 5 ? 3 : 2 };

/* Calls step(..., i, width) for strips that cover m limbs. Each width is a constant. */
#define IN_STRIPS(m, step, ...)                                                                    \
    do {                                                                                           \
        size_t i = 0;                                                                              \
        for (; i + STRIP <= (m); i += STRIP)                                                       \
            step(__VA_ARGS__, i, STRIP);                                                           \
        for (; i + SHORT_STRIP <= (m); i += SHORT_STRIP)                                           \
            step(__VA_ARGS__, i, SHORT_STRIP);                                                     \
        for (; i < (m); i++)                                                                       \
            step(__VA_ARGS__, i, 1);                                                               \
    } while (0)

/* What a column carries. Whole products leave no negative one, and need the top bit. */
INLINE vec column_carry(vec column) {
    return SPLIT ? (vec)((signed_vec)column >> RADIX_BITS) : column >> RADIX_BITS;
}

/* The columns that a strip is adding to. Low and high halves have their own sums, so that no
 * instruction waits. Both lists are rings, which need no moves if they turn in unrolled code. */
typedef struct strip_sums {
    vec low[STRIP], high[STRIP];
} strip_sums;

/* Adds the factors times one limb, and finishes the column at place `turn`. */
INLINE void add_strip_row(strip_sums *s, size_t turn, vec *t, const vec *factors, size_t width,
                          vec a, bool twice) {
    const vec finished = v_add_low(s->low[turn], a, factors[0]) + s->high[turn];
    *t += twice ? finished + finished : finished;
    s->low[turn] = s->high[turn] = v_all(0);
    UNROLL
    for (size_t i = 0; i < width; i++) {
        const size_t at = (turn + i + 1) % width;
        if (i + 1 < width)
            s->low[at] = v_add_low(s->low[at], a, factors[i + 1]);
        s->high[at] = v_add_high(s->high[at], a, factors[i]);
    }
}

/* t += `width` factors times n limbs of a, or twice that. */
INLINE void add_strip(vec *t, const vec *factors, size_t width, const vec *a, size_t n,
                      bool twice) {
    const vec *const end = a + n;
    strip_sums s = {0};
#pragma GCC unroll 1
    for (size_t odd = n % width; odd > 0; odd--) {
        add_strip_row(&s, 0, t++, factors, width, *a++, twice);
        const strip_sums before = s;
        UNROLL
        for (size_t i = 0; i < width; i++)
            s.low[i] = before.low[(i + 1) % width], s.high[i] = before.high[(i + 1) % width];
    }
#pragma GCC unroll 1
    for (; a < end; a += width, t += width) {
        UNROLL
        for (size_t j = 0; j < width; j++)
            add_strip_row(&s, j, t + j, factors, width, a[j], twice);
    }
    UNROLL
    for (size_t i = 0; i + !SPLIT < width; i++)
        t[i] += (s.low[i] + s.high[i]) << (int)twice;
}

INLINE void load_factors(vec *factors, const terms *x, const vec *f, size_t width) {
    UNROLL
    for (size_t k = 0; k < width; k++)
        factors[k] = factor_of(x, f[k]);
}

INLINE void add_product_strip(vec *t, const terms *x, ptrdiff_t term, size_t n, size_t i,
                              size_t width) {
    vec factors[STRIP];
    load_factors(factors, x, x->f + term * x->f_step + i, width);
    add_strip(t + i, factors, width, x->a + term * x->a_step, n, false);
}

OUT_OF_LINE void add_by_strips(vec *t, const terms *x, size_t m, size_t n) {
    for (ptrdiff_t k = 0; k < x->count; k++)
        IN_STRIPS(m, add_product_strip, t, x, k, n);
}

INLINE void add_square_strip(vec *t, const terms *x, size_t n, size_t i, size_t width) {
    vec factors[STRIP], corner[2 * STRIP];
    load_factors(factors, x, x->f + i, width);
    clear(corner, 2 * width);
    add_above_diagonal(corner, x->a + i, factors, width);
    UNROLL
    for (size_t k = 0; k < 2 * width; k++)
        corner[k] += corner[k] + t[2 * i + k];
    add_diagonal(corner, x->a + i, factors, width);
    store_columns((fe *)(t + 2 * i), corner, 2 * width, false);
    if (i + width < n)
        add_strip(t + 2 * i + width, factors, width, x->a + i + width, n - i - width, true);
}

OUT_OF_LINE void add_square_by_strips(vec *t, const terms *x, size_t n) {
    IN_STRIPS(n, add_square_strip, t, x, n);
}

OUT_OF_LINE void add_by_karatsuba(vec *t, const terms *x, size_t m, size_t n, size_t h);

/* t += the terms, over m + n columns. f has m limbs, and a has n. */
INLINE void add_terms(vec *t, const terms *x, size_t m, size_t n) {
    const size_t h = karatsuba_cut(BACKEND_UNIT, m, n,
                                   x->square      ? SQUARE
                                   : x->count > 2 ? SUM_OF_PRODUCTS
                                                  : ONE_PRODUCT);
    if (h > 0)
        add_by_karatsuba(t, x, m, n, h);
    else if (x->square)
        add_square_by_strips(t, x, n);
    else
        add_by_strips(t, x, m, n);
}

/* t += (f0 + f1)(a0 + a1) for one term, over 2h + 1 columns. For split products the sums must
 * carry, and the bit that each carries out adds the other sum by mask. A 32-bit multiplier takes
 * them as they are, up to four cuts deep. */
INLINE void add_product_of_sums(vec *t, const terms *x, ptrdiff_t term, vec *sums, size_t m,
                                size_t n, size_t h) {
    const vec *f = x->f + term * x->f_step, *a = x->a + term * x->a_step;
    vec *a_sum = sums, *f_sum = x->square ? sums : sums + h;
    vec f_carry = v_all(0), a_carry = v_all(0);
    for (size_t j = 0; j < h; j++) {
        const vec of_f = f[j] + (h + j < m ? f[h + j] : v_all(0)) + f_carry;
        const vec of_a = a[j] + (h + j < n ? a[h + j] : v_all(0)) + a_carry;
        f_sum[j] = SPLIT ? of_f & RADIX_MASK : of_f, f_carry = SPLIT ? of_f >> RADIX_BITS : f_carry;
        a_sum[j] = SPLIT ? of_a & RADIX_MASK : of_a, a_carry = SPLIT ? of_a >> RADIX_BITS : a_carry;
    }
    add_terms(t, &(terms){x->from, f_sum, a_sum, 0, 0, 1, x->square}, h, h);
    if (!SPLIT)
        return;
    f_carry = factor_of(x, f_carry);
    for (size_t j = 0; j < h; j++)
        t[h + j] += (-f_carry & a_sum[j]) + (-a_carry & factor_of(x, f_sum[j]));
    t[2 * h] += f_carry & a_carry;
}

/* With X = B^h, f a is (1 - X)(f0 a0 - X f1 a1) + X (f0 + f1)(a0 + a1). The first part needs
 * no room of its own: t is divided by 1 - X, takes the two products, and is multiplied again. The
 * terms of a sum share that work. */
OUT_OF_LINE void add_by_karatsuba(vec *t, const terms *x, size_t m, size_t n, size_t h) {
    const size_t top = m + n - 3 * h;
    vec *t1 = t + h, *t2 = t1 + h, *t3 = t2 + h;
    terms high = *x;
    high.f += h, high.a += h;
    for (size_t j = 0; j < h; j++) {
        const vec two = t[j] + t1[j], three = two + t2[j];
        t1[j] = two, t2[j] = -three;
        if (j < top)
            t3[j] += three;
    }
    add_terms(t, x, h, h);
    for (size_t j = 0; j < h; j++)
        t1[j] = -t1[j];
    add_terms(t1, &high, m - h, n - h);
    for (size_t j = 0; j < h; j++) {
        const vec first = t1[j], second = t2[j];
        t1[j] = -first - t[j], t2[j] = first - second;
        if (j < top)
            t3[j] += second;
    }
    vec *sums = VECTORS_ON_STACK(2 * h);
    for (ptrdiff_t k = 0; k < x->count; k++)
        add_product_of_sums(t1, x, k, sums, m, n, h);
}

/* Each column but the last carries once, with no wait for the one before. */
INLINE void shorten_columns(vec *t, size_t count) {
    vec carry = v_all(0);
    for (size_t k = 0; k + 1 < count; k++) {
        const vec column = t[k];
        t[k] = (column & RADIX_MASK) + carry;
        carry = column_carry(column);
    }
    t[count - 1] += carry;
}

/* ---- Montgomery's reduction. A column that has been cleared holds its quotient. ---- */

/* Where p is -1 modulo these columns, the quotients are the columns themselves, carried. */
INLINE void carry_quotients(vec *t, size_t width) {
    vec carry = v_all(0);
    for (size_t k = 0; k < width; k++) {
        const vec column = t[k] + carry;
        t[k] = column & RADIX_MASK;
        carry = column_carry(column);
    }
    t[width] += carry;
}

/* Clears a strip of columns as reduce_column does, using the first strip of p. */
INLINE void find_quotients(const lane_field *L, vec *t, size_t width) {
    const vec *p = (const vec *)L->by.vectors;
    vec w[2 * STRIP];
    store_columns((fe *)w, t, 2 * width, false);
    UNROLL
    for (size_t k = 0; k < width; k++) {
        const vec q = quotient_of(L, w[k]);
        add_row(w + k + 1, p + 1, q, width - 1);
        w[k + 1] += v_add_high(column_carry(cleared(w[k], q, p[0])), q, p[0]);
        t[k] = q;
    }
    store_columns((fe *)(t + width), w + width, width, false);
}

/* t += its first m quotients times the limbs of p from `from` to `to`. */
INLINE void add_multiples(const reducer *by, vec *t, size_t m, size_t from, size_t to) {
    from = MAX(from, by->first), to = MIN(to, by->end);
    if (from < to)
        add_terms(t + from,
                  &(terms){LANE_NUMBERS, t, (const vec *)by->vectors + (from - by->first), 0, 0, 1,
                           false},
                  m, to - from);
}

INLINE void clear_strip(const lane_field *L, vec *t, size_t count, size_t i, size_t width) {
    const reducer *by = &L->by;
    const size_t from = MAX(by->first, width), to = MIN(count, by->end);
    vec q[STRIP];
    if (by->first > 0)
        carry_quotients(t + i, width);
    else
        find_quotients(L, t + i, width);
    store_columns((fe *)q, t + i, width, false);
    if (from < to)
        add_strip(t + i + from, q, width, (const vec *)by->vectors + (from - by->first), to - from,
                  false);
}

/* Clears `count` columns by adding a multiple of p mod B^count. If they are many, each half of the
 * quotients meets the upper limbs of p in one large product. */
OUT_OF_LINE void clear_columns(const lane_field *L, vec *t, size_t count) {
    const size_t low = half_in_strips(BACKEND_UNIT, count);
    if (count <= MAX(LONGEST_PLAIN_REDUCTION, L->by.first)) {
        IN_STRIPS(count, clear_strip, L, t, count);
        return;
    }
    clear_columns(L, t, low);
    add_multiples(&L->by, t, low, low, count);
    clear_columns(L, t + low, count - low);
    add_multiples(&L->by, t + low, count - low, count - low, count);
}

/* r = the terms / R mod p, for any number of them whose sum is below R p.
 *
 * With split products, columns stay below 2^63 = 2048 * 2^52 in magnitude. A raw limb has less room
 * and no sign, so the result carries anyway after whole products or Karatsuba's method. */
OUT_OF_LINE void wide_8x1(const lane_field *L, fe *r, terms *x, bool carried) {
    const size_t n = L->single.words;
    carried |= !SPLIT || karatsuba_cut(BACKEND_UNIT, n, n, SUM_OF_PRODUCTS) > 0;
    const ptrdiff_t most = L->terms_per_carry;
    vec *t = VECTORS_ON_STACK(2 * n);
    memset(t, 0, 2 * n * sizeof *t);
    for (ptrdiff_t left = x->count;; x->f += most * x->f_step, x->a += most * x->a_step) {
        x->count = MIN(left, most);
        add_terms(t, x, n, n);
        if (2 * x->count + 2 > most)
            shorten_columns(t, 2 * n);
        if ((left -= most) <= 0)
            break;
    }
    clear_columns(L, t, n);
    vec carry = v_all(0);
    for (size_t j = 0; j < n; j++) {
        const vec column = t[n + j] + carry;
        ((vec *)r)[j] = carried ? column & RADIX_MASK : column;
        carry = carried ? column_carry(column) : carry;
    }
}
