/* DACs for two points, in vectors of eight lanes. */
#define POINTS 2

#include "dac_unrolled.h"
