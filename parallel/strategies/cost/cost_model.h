/* The costs of the core's curve and isogeny routines. On one lane they are exact in field
 * operations; on several, k like operations count as ceil(k / lanes) steps. */
#pragma once

#include "kps_chunk.h"
#include "poly_cost.h"

/* By the method that the back end prefers. */
double cost_xmul(const cost_model *model, const multiplier *prime, uint32_t points);

/* Either half of a right-to-left ladder, in single values. */
double cost_ladder_half(const cost_model *model, uint32_t bits);

/* Both halves, fused if the back end does that. */
double cost_doublings(const cost_model *model, uint32_t count); /* as xdbl_times takes them */
double cost_three_point_ladder(const cost_model *model, uint32_t bits);

double cost_dac(const cost_model *model, const dac *steps);
double cost_kps(cost_model *model, const index_system *ijk, const kps_chunk *chunk);

/* The same for a whole table, with the length of its DAC estimated. */
double estimate_kps(cost_model *model, const index_system *ijk);

/* The same for one vector of J's blocks, which cannot be cut. There must be one. */
double estimate_kps_of_blocks(cost_model *model, const index_system *ijk);

/* Where E_J is kept: for one item and one vector of blocks. */
double cost_codomain_E_J(cost_model *model, const index_system *ijk);
double cost_point_E_J(cost_model *model, const index_system *ijk);

/* For `items`, 1 or 2, of the codomain's pair. */
double cost_resultant_codomain(cost_model *model, const index_system *ijk, uint32_t items,
                               const index_ranges *chunk);
double cost_resultant_points(cost_model *model, const index_system *ijk, uint32_t points,
                             const index_ranges *chunk);

/* What follows the resultants. */
double cost_xisog(const cost_model *model, const index_system *ijk, uint32_t chunks, bool raised);
double cost_xisog_powers(const cost_model *model, const index_system *ijk);
double cost_xeval(const cost_model *model, uint32_t points, uint32_t chunks);

/* The codomain of degree 2 or 4 if `points` is 0, and else their images. */
double cost_even(const cost_model *model, uint32_t degree, uint32_t points);

/* The other ways to the codomain. */
double cost_xisog_montgomery(const cost_model *model, const index_system *ijk);
double cost_curve_from_triple(const cost_model *model);
double cost_curve_from_two_torsion(const cost_model *model);
