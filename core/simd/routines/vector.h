/* Vectors of 64-bit lanes. The routines in this folder use C's operators on them, and the few
 * operations that a back end's instructions.h defines. A back end compiles them with BACKEND set to
 * its name. They are C and not assembly so that MemorySanitizer can follow them. */
#pragma once

#include "field_lanes.h"
#include "unit.h"
#include "xdbladd.h"

#define RADIX_MASK (((limb)1 << RADIX_BITS) - 1)
#define SPLIT SPLITS_PRODUCTS(RADIX_BITS)

#ifndef VECTOR_LANES /* a file may ask for shorter vectors */
#define VECTOR_LANES BACKEND_LANES
#endif

/* Elements with lanes are aligned as this is. */
typedef limb vec __attribute__((vector_size(8 * VECTOR_LANES)));
typedef int64_t signed_vec __attribute__((vector_size(8 * VECTOR_LANES)));

#if VECTOR_LANES == 8
#define LANE_NUMBERS ((vec){0, 1, 2, 3, 4, 5, 6, 7})
#else
#define LANE_NUMBERS ((vec){0, 1, 2, 3})
#endif

INLINE vec v_all(limb value) {
    return (vec){0} + value;
}

/* v_permute, one lane at a time. */
INLINE vec v_permute_in_c(vec a, vec b, vec from) {
    vec r = a;
    for (int i = 0; i < VECTOR_LANES; i++)
        r[i] = from[i] < VECTOR_LANES ? a[from[i]] : b[from[i] - VECTOR_LANES];
    return r;
}

/* v_from_map, one lane at a time. */
INLINE vec v_from_map_in_c(lane_map map) {
    return ((v_all(map) >> 8 * LANE_NUMBERS & 0xff) ^ 0x80) - 0x80;
}

/* Given a count, Clang would unroll in part before a width is inlined, and then never whole. GCC
 * would unroll even the loops whose counts it does not know, so a file of those defines ANY_WIDTH.
 */
#if defined(ANY_WIDTH)
#define UNROLL
#elif defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" /* where the width is no constant */
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 32")
#endif

/* Whether the routines for a known width are compiled for each. Else they read it at run time. */
#define SPECIALISED 1

/* It defines these:
 *
 *   v_add_low(sum, a, b)    sum + the low half of the product of the low 52 bits of a and b; or
 *                           with whole products, sum + the product of their low 32 bits
 *   v_add_high(sum, a, b)   sum + the high half; or sum
 *   v_lowers(a, b)          in each pair of lanes, a's lower one and then b's
 *   v_uppers(a, b)          the same of the upper ones. Both are quicker than v_permute
 *   v_lower_carries(a)      what the lower lane of each pair carries, and 0 in the upper one
 *   v_from_any_map(map)     each byte, sign-extended
 *   v_fill(a, first, value) `value` in the lanes from `first` on
 *   v_permute_any(a, b, from) lane i is lane from[i] of a followed by b
 *   v_permute_one(a, from)  the same of a alone
 *
 * The 1x8-way layout takes three more, which avx512.h describes. */
#include "instructions.h"

#define OUT_OF_LINE __attribute__((noinline, unused)) static
#define VECTORS_ON_STACK(n) ((vec *)__builtin_alloca_with_align((n) * sizeof(vec), 8 * sizeof(vec)))

/* Given constant maps, compilers find quicker shuffles than the one for any map. Clang sees through
 * the intrinsics, and GCC needs its own words for them. */
INLINE vec v_from_map(lane_map map) {
#ifndef __clang__
    if (__builtin_constant_p(map))
        return v_from_map_in_c(map);
#endif
    return v_from_any_map(map);
}

INLINE vec v_permute(vec a, vec b, vec from) {
#ifndef __clang__
    if (__builtin_constant_p(from[0]) && __builtin_constant_p(from[VECTOR_LANES - 1]))
        return __builtin_shuffle(a, b, from);
#endif
    return v_permute_any(a, b, from);
}

/* A column's lowest limb, for a product to read. */
INLINE vec v_factor(vec column) {
    return SPLIT ? column : column & RADIX_MASK;
}

/* A name that is this back end's own: NAMED(lane_code) is lane_code_ifma, for one. */
#define NAMED(name) JOINED(name, BACKEND)
#define JOINED(name, backend) PASTED(name, backend)
#define PASTED(name, backend) name##_##backend

/* The parts of lane_code's routines. Each replaces those of any_width.c where it can. */
void NAMED(install_products_8x1)(lane_field *L);
void NAMED(install_products_4x2)(lane_field *L);
void NAMED(install_unrolled_8x1)(lane_field *L);
void NAMED(install_unrolled_4x2)(lane_field *L);
void NAMED(install_unrolled_fp2)(lane_field *L);
void NAMED(install_ladder_4x2)(lane_field *L);
void NAMED(install_dacs_1)(lane_field *L);
void NAMED(install_dacs_2)(lane_field *L);
