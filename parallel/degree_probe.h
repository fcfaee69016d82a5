/* One phase of an isogeny on its own, for benchmarks. The kernels take constant time, so the curve
 * and points are arbitrary, and the degree need not divide p + 1. */
#ifndef ISOMT_DEGREE_PROBE_H
#define ISOMT_DEGREE_PROBE_H

#include "probes.h"
#include "single_step.h"

/* The plan of just those tasks. xMUL and xEVAL take one point. PHASES is the whole isogeny with two
 * points pushed, and the others use its shape. NULL if memory runs out. */
single_step *degree_probe_plan(const engine *e, walk_phase phase, uint32_t degree);

/* Runs them on the team so many times. Only that is timed, or counted. */
engine_status degree_probe_run(engine *e, double *ms, walk_phase phase, uint32_t degree,
                               size_t repeats);

#endif
