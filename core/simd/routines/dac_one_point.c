/* DACs for one point, in vectors of four lanes. */
#define POINTS 1

#include "unit.h"
#if RADIX_BITS == 52
#define VECTOR_LANES 4
#endif

#include "dac_unrolled.h"
