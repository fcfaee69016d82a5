/* What the descriptors of back ends with lanes have in common. The including file sees the back
 * end's unit.h, and is compiled for any CPU. */
#pragma once

#include "backend.h"
#include "field_lanes.h"
#include "lane_costs.h"
#include "unit.h"

/* The build defines LANE_CODE as the back end's lane_code, if it compiles one. */
static inline const field *open_lanes(void *room, const limb *p, size_t bits, unsigned degree) {
#ifdef LANE_CODE
    extern const lane_code LANE_CODE;
    return field_init_lanes(room, &LANE_CODE, p, bits, degree);
#else
    return (void)room, (void)p, (void)bits, (void)degree, NULL;
#endif
}

static inline size_t size_of_lanes(size_t bits) {
    return lane_field_size(BACKEND_UNIT, bits);
}

/* Wider values take strips, whose loops serve every width. */
static inline bool has_own_rows(size_t bits, unsigned degree) {
    return lane_limbs_for(BACKEND_UNIT, bits, degree) <= 2 * (size_t)LONGEST_ROW(REGISTERS);
}
