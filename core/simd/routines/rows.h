/* Montgomery products whose rows fit in registers. A loop takes one limb of the second operand at a
 * time: it adds that row, clears the lowest column, and moves the others down. So the code grows
 * only with the width, and each width can have its own. The next row is added before a column is
 * cleared, which fills the reduction's waits. */
#pragma once

#include "fp_4x2.h"
#include "terms.h"

enum { WINDOW = LONGEST_ROW(REGISTERS) + 2 };

/* A compiler would load a row's operands ahead of the loop, and then spill the columns. */
#define RELOAD_FROM(pointer) __asm__ volatile("" : "+r"(pointer))

INLINE void move_down(vec *t, size_t count) {
    UNROLL
    for (size_t k = 0; k + 1 < count; k++)
        t[k] = t[k + 1];
    t[count - 1] = v_all(0);
}

INLINE void add_rows(vec *t, const terms *x, size_t i, ptrdiff_t count, size_t n) {
#pragma GCC unroll 1
    for (ptrdiff_t k = 0; k < count; k++)
        add_row(t, x->a + k * x->a_step, factor_of(x, x->f[k * x->f_step + (ptrdiff_t)i]), n);
}

/* r = the terms / R mod p, for at most L->dot_limit terms. */
INLINE void rows_8x1(const lane_field *L, fe *r, const terms *x, bool carried, size_t n) {
    vec t[WINDOW];
    clear(t, n + 2);
    add_rows(t, x, 0, x->count, n);
#pragma GCC unroll 1
    for (size_t i = 1; i <= n; i++) {
        RELOAD_FROM(L);
        add_rows(t + 1, x, i, i < n ? x->count : 0, n);
        reduce_column(L, t, n);
        move_down(t, n + 2);
    }
    if (carried)
        store_columns(r, t, n, true);
    else
        store_columns(r, t, n, false);
}

/* Each column but the last carries once, into the next limb of its value. */
INLINE void shorten_4x2(vec *t, size_t h) {
    vec carry = lower_to_upper(t[h - 1] >> RADIX_BITS);
    UNROLL
    for (size_t j = 0; j < h; j++) {
        const vec column = t[j];
        t[j] = (column & RADIX_MASK) + carry;
        carry = column >> RADIX_BITS;
    }
}

/* Adds row i, unless that is past the last, and clears the column before it. A short row of split
 * products has columns of its own, as in mul_short_4x2. */
INLINE void step_4x2(const lane_field *L, vec *t, vec *rows, const vec *a, const vec *b, size_t i,
                     bool orup, size_t h) {
    if (3 * h + 6 > REGISTERS) {
        RELOAD_FROM(L);
        RELOAD_FROM(a);
    }
    if (orup || i < L->single.words)
        add_row(rows + 1, a, limb_4x2(b, i, h), h);
    if (rows != t) {
        t[0] += rows[0];
        move_down(rows, h + 2);
    }
    if (orup)
        shift_column_4x2(L, t, h);
    else
        reduce_column_4x2(L, t, h);
    move_down(t, h + 2);
}

/* A raw product. Columns that could outgrow a raw limb (see field_lanes.h) are shortened. */
INLINE void rows_4x2(const lane_field *L, fe *r, const fe *x, const fe *y, size_t h) {
    const vec *a = (const vec *)x, *b = (const vec *)y;
    vec t[WINDOW], own[WINDOW], *rows = SPLIT && h < 8 && 2 * h + 7 <= REGISTERS ? own : t;
    clear(t, h + 2);
    clear(rows, h + 2);
    add_row(rows, a, both_lower(b[0]), h);
    size_t i = 1;
#pragma GCC unroll 1
    for (; i <= L->orup_columns; i++)
        step_4x2(L, t, rows, a, b, i, true, h);
#pragma GCC unroll 1
    for (; i <= L->single.words; i++)
        step_4x2(L, t, rows, a, b, i, false, h);
    if (rows != t) {
        UNROLL
        for (size_t j = 0; j < h; j++)
            t[j] += rows[j];
    }
    if (16 * h >= products_per_column(BACKEND_UNIT))
        shorten_4x2(t, h);
    store_columns(r, t, h, false);
}
