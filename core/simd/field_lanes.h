/* Fields for a vector unit, in limbs of its radix B. Values are in Montgomery form with R = B^n,
 * whether they are single or in lanes, so moving between the two changes no limb.
 *
 * A tight value is below 2p and a loose one below 4p; n leaves spare bits, so that R >= 16p, or 32p
 * in Fp2. Limbs are below B, except in raw products. Those are below 2p too, with limbs from 0 to
 * 2^62 - 2^62 / B, which is the most that `lifted` can take. tests/bounds proves these ranges. */
#pragma once

#include "field_quadratic.h"
#include "lane_layout.h"
#include "radix.h"
#include "wide_products.h"
#include "xmul.h"

/* Constants in Fp's 4x2-way layout. With m = -1/p mod B, `shifted` is (m p + 1) / B. */
typedef struct constants_4x2 {
    const limb *p, *lifted, *shifted;
} constants_4x2;

/* What the single values of Fp, or those of Fp2, have besides their arithmetic. */
typedef struct lane_routines {
    simd_moves moves;
    curve_routines curve;
    lane_layout full;   /* a value in each lane */
    lane_layout paired; /* a value in each pair of lanes, or else `full` again */
} lane_routines;

/* The quickest layout that holds so many values. */
static inline const lane_layout *layout_for(const lane_routines *routines, size_t values) {
    return values <= routines->paired.values ? &routines->paired : &routines->full;
}

typedef struct lane_field lane_field;

/* A dot product of few terms. With `one_lane`, b points at a lane. */
typedef void short_dot(const lane_field *L, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                       ptrdiff_t b_step, size_t terms, bool one_lane);

/* For vectors of Fp2, by Karatsuba's three products. These take loose operands, so their `hadamard`
 * need not reduce. */
typedef struct karatsuba_routines {
    field_binary *mul, *hadamard;
    simd_winograd *winograd;
} karatsuba_routines;

struct lane_field {
    field vector, single;
    quadratic_field vector2, single2;
    lane_routines fp, fp2;
    vector_unit unit;
    /* In Fp, of at most dot_limit terms. In Fp2, if has_quadratic_dot, half as many. */
    short_dot *dots[2];
    karatsuba_routines karatsuba; /* for the same widths, and else NULL */
    size_t dot_limit;
    ptrdiff_t terms_per_carry; /* in wide products: so many fit a column */
    limb p[MAX_RADIX_LIMBS], twice_p[MAX_RADIX_LIMBS], r_squared[MAX_RADIX_LIMBS];
    limb twice_p_complement[MAX_RADIX_LIMBS];
    /* 2p and 4p, with each limb raised by 2^62 and the next lowered to match, and then plus 1. Such
     * a limb plus the complement of a column is their difference, and is not negative. */
    limb lifted[MAX_RADIX_LIMBS], lifted_4p[MAX_RADIX_LIMBS];
    limb one[3 * MAX_RADIX_LIMBS];
    reducer by;
    size_t orup_columns;      /* of a 4x2-way product: all but the last two, or none */
    constants_4x2 for_4x2[2]; /* in vectors of eight lanes, and of four */
    /* The constants that are vectors follow, as many as the width needs. */
};

/* The lane_field that has this member. */
#define LANES_OF(pointer, member)                                                                  \
    ((const lane_field *)((const char *)(pointer) - offsetof(lane_field, member)))

/* What a back end gets by compiling core/simd/routines for its instructions. */
typedef struct lane_code {
    vector_unit unit;
    /* Sets the vector field's arithmetic, the dots, and Fp's full layout. */
    void (*install_8x1)(lane_field *L);
    /* Replaces Fp's paired layout and curve routines, where it has quicker ones. */
    void (*install_4x2)(lane_field *L);
    /* Sets the products, mixes and curve routines of Fp2's layouts. */
    void (*install_fp2)(lane_field *L);
} lane_code;

/* The bytes of a lane_field with its constants. */
size_t lane_field_size(vector_unit u, size_t bits);

/* Returns Fp or Fp2, by the degree. L is lane_field_size bytes of zeros, and aligned. */
const field *field_init_lanes(lane_field *L, const lane_code *code, const limb *p, size_t bits,
                              unsigned degree);

/* ---- The parts of field_init_lanes, each in a file of its own ---- */

/* Gives a field of single values the arithmetic of its vector field, at the price of a whole vector
 * operation each. Single values are rare: a few dozen in a round. */
void lanes_serve_single_values(field *F);

/* Gives L->vector what has no vector routine, lane by lane; and the dot products of any length. */
void lanes_complete_vector(lane_field *L);
void lanes_any_dot(const lane_field *L, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                   ptrdiff_t b_step, size_t n, bool one_lane, size_t degree);

void lanes_init_quadratic(lane_field *L, const lane_code *code);
