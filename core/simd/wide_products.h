/* How products that do not fit in registers are cut up. The routines (routines/wide.h) and their
 * costs both follow these rules. */
#pragma once

#include "vector_unit.h"

enum { LONGEST_PLAIN_REDUCTION = 60 }; /* columns; longer ones are halved, to get large products */

/* Measured: what a step of Karatsuba's must save for each limb of a half, in limb products. The
 * terms of a sum share some of its additions. */
typedef enum product_kind { SUM_OF_PRODUCTS = 20, ONE_PRODUCT = 22, SQUARE = 30 } product_kind;

static inline size_t strip_of(vector_unit u) {
    return STRIP_OF(u.radix_bits, u.registers);
}

/* Half of n, rounded up to whole strips. */
static inline size_t half_in_strips(vector_unit u, size_t n) {
    return (n + 2 * strip_of(u) - 1) / (2 * strip_of(u)) * strip_of(u);
}

/* Where Karatsuba's method cuts operands of m and n limbs, or 0 if it would not gain. A cut at h
 * saves h (m + n - 3h) limb products, or half as many in a square. */
static inline size_t karatsuba_cut(vector_unit u, size_t m, size_t n, product_kind kind) {
    const size_t h = half_in_strips(u, MAX(m, n));
    return m + n >= 3 * h + kind ? h : 0;
}

/* With split products: a product of n limbs adds less than this many times 2^52 to a column, or
 * takes that from it. So does a reduction. */
static inline size_t column_bound(vector_unit u, size_t n) {
    const size_t h = karatsuba_cut(u, n, n, SUM_OF_PRODUCTS);
    return h == 0 ? 2 * n + 1 : 3 * (column_bound(u, h) + 2);
}

/* The products or reductions that fit in the columns. With whole products Karatsuba's sums do not
 * carry, so each product leaves the very columns that the schoolbook method would. */
static inline size_t terms_per_carry(vector_unit u, size_t n) {
    return (products_per_column(u) - 2) / (SPLITS_PRODUCTS(u.radix_bits) ? column_bound(u, n) : n);
}

/* The limbs of p that a reduction multiplies by: vector j is limb first + j, up to limb `end`.
 *
 * If p + 1 ends in a strip or more of zero limbs, `first` counts those and the limbs are p + 1's.
 * Each quotient is then its own column, and the zero limbs cost nothing. Otherwise `first` is 0. */
typedef struct reducer {
    size_t first, end;
    const limb *vectors;
} reducer;

/* All but the vectors, for a p that has so many bits, and is -1 mod 2^two_power. */
static inline reducer reducer_for(vector_unit u, size_t bits, size_t two_power) {
    const size_t zeros = two_power / u.radix_bits;
    return (reducer){zeros >= strip_of(u) ? zeros : 0, bits / u.radix_bits + 1, NULL};
}

/* Whether products with a lane for each value are wide. Rows skip no zero limbs, and the
 * longest that 16 registers hold spill too much. */
static inline bool takes_wide_products(vector_unit u, size_t n, const reducer *by) {
    return n > (u.registers > 16 ? LONGEST_ROW(u.registers) : 17) ||
           (n > LARGEST_UNROLLED && by->first > 0);
}
