/* What the lane routines need to know of a vector instruction set, and the methods that follow from
 * it. The routines, their constants and their costs all take these rules. A back end states the
 * three numbers in its unit.h. */
#pragma once

#include "limbs.h"

typedef struct vector_unit {
    unsigned lanes;      /* of 64 bits: 8 or 4 */
    unsigned radix_bits; /* in a limb: 52 or 28 */
    unsigned registers;  /* 32 or 16 */
} vector_unit;

/* In a file that includes a back end's unit.h. */
#define BACKEND_UNIT ((vector_unit){BACKEND_LANES, RADIX_BITS, REGISTERS})

/* IFMA gives a limb product as two halves, for neighbouring columns, and ignores its operands' bits
 * above the radix. A 32-bit multiplier gives the product whole. */
#define SPLITS_PRODUCTS(radix_bits) ((radix_bits) > 32)

/* The most vectors in an operand whose rows are summed in registers; see routines/rows.h. */
#define LONGEST_ROW(registers) ((registers) > 16 ? 27 : 20)

/* The factors that one pass of a wide product takes; see routines/wide.h. */
#define STRIP_OF(radix_bits, registers) (SPLITS_PRODUCTS(radix_bits) ? (registers) > 16 ? 5 : 4 : 8)

enum {
    SPARE_BITS = 4,
    FEWEST_LIMBS = 5,
    FEWEST_PAIRED = 7, /* limbs; a shorter product would only wait on its reduction */
    LARGEST_UNROLLED = 10,
    LARGEST_QUADRATIC = 6, /* limbs for which Fp2 has an unrolled dot product */
    /* Beyond so many limbs, elements are too large to keep many on the stack. They then have more
     * spare bits, so that no dot product needs to be cut. */
    LARGEST_ON_STACK = 80,
    WIDE_SPARE_BITS = 32,
    MAX_RADIX_LIMBS = (MAX_PRIME_BITS + WIDE_SPARE_BITS - 1) / 52 + 1,
};

/* Fp2's products take sums of two, and so one more spare bit. The result may exceed MAX_RADIX_LIMBS
 * if the radix is small. The unit then has no field for this size. */
static inline size_t lane_limbs_for(vector_unit u, size_t bits, unsigned degree) {
    const size_t n = (bits + SPARE_BITS + (degree - 1) + u.radix_bits - 1) / u.radix_bits;
    return n > LARGEST_ON_STACK ? (bits + WIDE_SPARE_BITS + u.radix_bits - 1) / u.radix_bits
                                : MAX(n, (size_t)FEWEST_LIMBS);
}

/* Whether a product with a lane for each value is unrolled whole. */
static inline bool is_unrolled(vector_unit u, size_t n) {
    return SPLITS_PRODUCTS(u.radix_bits) && n <= LARGEST_UNROLLED;
}

static inline bool has_quadratic_dot(vector_unit u, size_t n) {
    return is_unrolled(u, n) && n <= LARGEST_QUADRATIC;
}

/* Whether Fp or Fp2 has a layout with two lanes for each value: 4x2-way, or 2x2-way in four lanes.
 * Fp2 has no use for the second, since its ladders take four values. */
static inline bool has_paired_layout(vector_unit u, size_t n, unsigned degree) {
    return n <= 2 * (size_t)LONGEST_ROW(u.registers) &&
           (degree == 1 ? n >= FEWEST_PAIRED : u.lanes == 8);
}

/* Orup's reduction needs one more spare bit. */
static inline bool takes_orup(vector_unit u, size_t n, size_t bits) {
    return bits + SPARE_BITS < n * u.radix_bits;
}

/* Whether Fp's paired products are unrolled: at 512 and 1024 bits. */
static inline bool has_unrolled_pairs(vector_unit u, size_t n, size_t bits) {
    return SPLITS_PRODUCTS(u.radix_bits) && (n == 10 || n == 20) && takes_orup(u, n, bits);
}

/* So many limb products fit in an unsigned column. */
static inline size_t products_per_column(vector_unit u) {
    return (size_t)1 << (SPLITS_PRODUCTS(u.radix_bits) ? LIMB_BITS - 1 - u.radix_bits
                                                       : LIMB_BITS - 2 * u.radix_bits);
}
