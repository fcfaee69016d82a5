/* How several values lie in the lanes of an element's vectors, and what an n-way xDBLADD needs of
 * that. In the names of Cheng et al.'s AVX-CSIDH, an 8x1-way layout has eight values in a lane
 * each, and a 4x2-way layout has four values in two lanes each. The same names serve
 * for vectors of four lanes, which hold half as many. Maps and mixes count values, not lanes. */
#pragma once

#include "simd.h"

/* Value i is its `first` alone, or if its byte of `used` is 0xff, that plus its `second`; or minus,
 * if its byte of `minus` is 0xff too. */
typedef struct lane_mix {
    lane_map first, second, used, minus;
} lane_mix;

struct xdbladd;

/* Takes a step of a ladder for each bit of k, on the xDBLADD's result, in constant time. */
typedef void xdbladd_ladder(const field *F, const struct xdbladd *w, const limb *k, size_t bits);

/* F is always the field of single values. Every member is set in every layout. */
typedef struct lane_layout {
    unsigned values;
    size_t words; /* limbs in an element */
    simd_gather *gather;
    simd_scatter *scatter;
    simd_shuffle *shuffle;
    /* A *raw* product has not carried, so only `mix` and the shuffles can read it. */
    field_binary *mul_raw;
    field_unary *sqr_raw;
    /* Sums and differences of values, from tight or raw elements. A value that is taken alone is
     * tight, and the others are loose. */
    void (*mix)(const field *F, fe *r, const fe *a, const fe *b, const lane_mix *how);
    void (*xdbladd)(const field *F, const struct xdbladd *w);
    xdbladd_ladder *ladder, *three_point_ladder; /* both need four values or more */
} lane_layout;
