/* The plans of one style's rounds. A round depends only on which degrees have steps left; those
 * sets are exponentially many, so the most recently used plans are kept, within a bound. */
#ifndef ISOMT_CSIDH_PLANNER_H
#define ISOMT_CSIDH_PLANNER_H

#include "engine.h"
#include "params.h"
#include "walk_plan.h"

typedef struct csidh_planner csidh_planner;

/* `factors` are the set's, and outlive the planner. NULL if memory runs out. */
csidh_planner *csidh_planner_create(const engine *e, const parameter_set *params,
                                    const multiplier *factors, csidh_style style);
void csidh_planner_destroy(csidh_planner *planner);

/* The plan that takes one step, in ascending order, for each degree with left[i] > 0; there must be
 * one. It is valid until the next call. NULL if memory runs out. */
const walk_plan *csidh_plan_round(csidh_planner *planner, const uint32_t *left);

#endif
