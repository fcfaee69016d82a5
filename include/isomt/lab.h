/* For experiments: isogenies by degree, and the search for bounds.
 *
 * The rules of isomt.h hold. Structures never change; new figures get new functions. */
#ifndef ISOMT_LAB_H
#define ISOMT_LAB_H

#include <isomt/params.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* ---- One degree ---- */

/* The first four are the phases of isomt.h. xMUL and xEVAL take one point. */
typedef enum isomt_part {
    ISOMT_PART_XMUL = 0,
    ISOMT_PART_KPS = 1,
    ISOMT_PART_XISOG = 2,
    ISOMT_PART_XEVAL = 3,
    ISOMT_PART_ISOGENY = 4 /* KPS, xISOG, and the xEVAL of two points */
} isomt_part;

/* Runs a part of an isogeny so many times on the team, and gives the time of that alone, which is
 * also all that is counted. The degree is as for isomt_isogeny, but need not divide p + 1. */
isomt_status isomt_degree_repeat(isomt_context *context, double *ms, isomt_part part,
                                 uint32_t degree, size_t repeats);

/* ---- The search for bounds ---- */

/* A key space, as isomt_builder_add_batches takes it. Outside CTIDH every size is 1. */
typedef struct isomt_bounds {
    size_t count;
    uint32_t sizes[ISOMT_MAX_DEGREES], bounds[ISOMT_MAX_DEGREES];
    double bits;
    double cost; /* of an action, modelled: in products while counting, and else in nanoseconds */
} isomt_bounds;

typedef void isomt_bounds_function(void *state, const isomt_bounds *best);

/* Looks for the key space of a style, with at least 2^bits keys, whose action costs the context
 * least. `progress` may be NULL, and is shown each improvement. */
isomt_status isomt_csidh_search_bounds(isomt_context *context, isomt_bounds *found,
                                       const char *style, double bits,
                                       isomt_bounds_function *progress, void *state);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
