/* Fields in 52-bit limbs, for the IFMA instructions. Values are in Montgomery form with
 * R = 2^(52 n), whether they are single or in lanes, so moving between the two changes no limb.
 *
 * A tight value is below 2p and a loose one below 4p; n leaves four spare bits, so that R >= 16p.
 * Limbs are below 2^52, except in raw products. */
#pragma once

#include "field_quadratic.h"
#include "lane_layout.h"
#include "wide_products.h"
#include "xmul.h"

enum {
    SPARE_BITS = 4,
    LARGEST_IN_REGISTERS = 10,
    LARGEST_4X2 = 20,      /* wider values fill vectors by themselves, in the 1x8-way layout */
    LARGEST_QUADRATIC = 6, /* limbs for which Fp2 has a dot product of its own */
    /* Beyond so many limbs, elements are too large to keep many on the stack. They then have more
     * spare bits, so that no dot product needs to be cut. */
    LARGEST_ON_STACK = 80,
    WIDE_SPARE_BITS = 32,
    MAX_RADIX_LIMBS =
        (MAX_PRIME_BITS + WIDE_SPARE_BITS - 1) / (2 * STRIP * RADIX_BITS) * 2 * STRIP + 2 * STRIP,
    MAX_VECTOR_WORDS = MAX_LANES * MAX_RADIX_LIMBS,
};

/* Constants in Fp's 4x2-way layout. With m = -1/p mod 2^52, `shifted` is (m p + 1) / 2^52. */
typedef struct constants_4x2 {
    const limb *p, *twice_p, *shifted;
} constants_4x2;

/* What the single values of Fp, or those of Fp2, have besides their arithmetic. */
typedef struct lane_routines {
    simd_moves moves;
    curve_routines curve;
    lane_layout full;     /* a value in each lane */
    lane_layout four_way; /* the quickest for four values: 4x2-way, or else `full` again */
} lane_routines;

typedef struct lane_field lane_field;

/* A dot product of few terms. With `one_lane`, b points at a lane. */
typedef void short_dot(const lane_field *L, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                       ptrdiff_t b_step, size_t terms, bool one_lane);

struct lane_field {
    field vector, single;
    quadratic_field vector2, single2;
    lane_routines fp, fp2;
    /* In Fp, of at most dot_limit terms. In Fp2, up to LARGEST_QUADRATIC limbs, half as many. */
    short_dot *dots[2];
    simd_winograd *fp2_winograd; /* for the same widths, and else NULL */
    size_t dot_limit;
    ptrdiff_t terms_per_carry; /* in wide products: so many fit a column */
    limb p[MAX_RADIX_LIMBS], twice_p[MAX_RADIX_LIMBS], r_squared[MAX_RADIX_LIMBS];
    limb one[3 * MAX_RADIX_LIMBS];
    reducer by;
    constants_4x2 for_4x2[2]; /* in vectors of eight lanes, and of four */
    /* The constants that are vectors follow, as many as the width needs. */
};

/* The lane_field that has this member. */
#define LANES_OF(pointer, member)                                                                  \
    ((const lane_field *)((const char *)(pointer) - offsetof(lane_field, member)))

/* What a back end gets by compiling core/simd/routines for its instructions. */
typedef struct lane_code {
    unsigned lanes;
    /* Sets the vector field's arithmetic, the dots, and Fp's full layout. */
    void (*install_8x1)(lane_field *L);
    /* Replaces the four-way layouts and curve routines, where it has quicker ones. */
    void (*install_4x2)(lane_field *L);
} lane_code;

/* The bytes of a lane_field with its constants. */
size_t lane_field_size(size_t bits);

/* Returns Fp or Fp2, by the degree. L is lane_field_size(bits) bytes of zeros, and aligned. */
const field *field_init_lanes(lane_field *L, const lane_code *code, const limb *p, size_t bits,
                              unsigned degree);

/* The widths that have routines: 5, 6, 8, then multiples of STRIP. */
size_t lane_limbs_for(size_t bits);

/* Whether Fp or Fp2 has a 4x2-way layout, given eight lanes. Their products need one more spare
 * bit. In Fp each half is whole strips, since shorter products wait on the reduction. */
static inline bool lanes_have_4x2(size_t bits, unsigned degree) {
    const size_t n = lane_limbs_for(bits);
    return bits + SPARE_BITS < n * RADIX_BITS &&
           (degree == 1 ? n % ((size_t)2 * STRIP) == 0 && n <= LARGEST_4X2
                        : n <= LARGEST_IN_REGISTERS);
}

/* ---- The parts of field_init_lanes, each in a file of its own ---- */

/* Gives a field of single values the arithmetic of its vector field, at the price of a whole vector
 * operation each. Single values are rare: a few dozen in a round. */
void lanes_serve_single_values(field *F);

/* Gives L->vector what has no vector routine, lane by lane; and the dot products of any length. */
void lanes_complete_vector(lane_field *L);
void lanes_any_dot(const lane_field *L, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                   ptrdiff_t b_step, size_t n, bool one_lane, size_t degree);

void lanes_init_quadratic(lane_field *L);
