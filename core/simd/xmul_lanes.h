/* The curve routines of a field with lanes. A point is two neighbouring values of a layout. There a
 * doubling and a differential addition are both three products deep, so one xDBLADD of three vector
 * products serves a step of either kind for each pair of values. */
#pragma once

#include "field_lanes.h"

/* For any layout. The DACs work on single values, which is slow; a back end replaces Fp's. */
curve_routines lane_curve_routines(void);
