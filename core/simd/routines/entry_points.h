/* Macros that make functions of the bodies of sums and moves, for one width or for any. */
#pragma once

#include "fp_4x2.h"

/* `width` is the number of limbs, or 0 for any. L is the lane_field. */
#define LIMBS(L, width) ((width) ? (size_t)(width) : (L)->single.words)
#define OF_VECTOR LANES_OF(W, vector)
#define OF_SINGLE LANES_OF(F, single)

/* use_8x1_NAME sets the vector field's sums and the full layout's moves. */
#define DEFINE_8X1(name, width)                                                                    \
    static void add_##name(const field *W, fe *r, const fe *a, const fe *b) {                      \
        add_8x1(OF_VECTOR, r, a, b, LIMBS(OF_VECTOR, width), false);                               \
    }                                                                                              \
    static void sub_##name(const field *W, fe *r, const fe *a, const fe *b) {                      \
        add_8x1(OF_VECTOR, r, a, b, LIMBS(OF_VECTOR, width), true);                                \
    }                                                                                              \
    static void hadamard_##name(const field *W, fe *r, const fe *a, const fe *b) {                 \
        hadamard_8x1(OF_VECTOR, r, LIMBS(OF_VECTOR, width), a, b, LIMBS(OF_VECTOR, width));        \
    }                                                                                              \
    static void shuffle_##name(const field *F, fe *r, const fe *a, const fe *b, lane_map from) {   \
        permute_vectors(r, a, b, v_from_map(from), LIMBS(OF_SINGLE, width));                       \
    }                                                                                              \
    static void gather_##name(const field *F, fe *r, const fe *const *values, size_t count) {      \
        gather_8x1(r, values, count, LIMBS(OF_SINGLE, width));                                     \
    }                                                                                              \
    static void scatter_##name(const field *F, fe *const *values, const fe *a, size_t count) {     \
        scatter_8x1(values, a, count, LIMBS(OF_SINGLE, width));                                    \
    }                                                                                              \
    static void use_8x1_##name(lane_field *L) {                                                    \
        field *W = &L->vector;                                                                     \
        W->add = add_##name, W->sub = sub_##name, W->hadamard = hadamard_##name;                   \
        SET_MOVES(&L->fp.full, name);                                                              \
    }

/* use_moves_4x2_NAME sets the moves of a paired layout, whose values have n words. n may depend on
 * F. */
#define DEFINE_MOVES_4X2(name, n)                                                                  \
    static void gather_4x2_##name(const field *F, fe *r, const fe *const *values, size_t count) {  \
        (void)F, gather_4x2(r, values, count, n);                                                  \
    }                                                                                              \
    static void scatter_4x2_##name(const field *F, fe *const *values, const fe *a, size_t count) { \
        (void)F, scatter_4x2(values, a, count, n);                                                 \
    }                                                                                              \
    static void shuffle_4x2_##name(const field *F, fe *r, const fe *a, const fe *b,                \
                                   lane_map from) {                                                \
        (void)F, permute_vectors(r, a, b, sources_4x2(v_from_map(from)), ((n) + 1) / 2);           \
    }                                                                                              \
    static void use_moves_4x2_##name(lane_layout *layout) {                                        \
        SET_MOVES(layout, 4x2_##name);                                                             \
    }

#define SET_MOVES(layout, name)                                                                    \
    ((layout)->gather = gather_##name, (layout)->scatter = scatter_##name,                         \
     (layout)->shuffle = shuffle_##name)
