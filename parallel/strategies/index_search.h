/* Chooses a degree's index system by the cost model. */
#pragma once

#include "cost_model.h"

typedef enum isogeny_formula {
    FORMULA_HYBRID, /* the cheapest of Velu and both forms of square-root Velu */
    FORMULA_VELU,
    FORMULA_SQRT_VELU, /* with remainder trees, wherever the degree allows: from 5 */
} isogeny_formula;

/* A bit for each resultant_method that a formula allows. */
unsigned methods_of(isogeny_formula formula);

typedef struct index_wishes {
    unsigned methods;
    uint32_t pushed; /* the points that are likely to go through it; if 0, none can */
    uint32_t chunks; /* that the resultants should be easy to cut into */
    bool masks_no_rows;
    bool images_only; /* the codomain is likely to come from those */
} index_wishes;

/* The one with the least work. Degrees up to 4 always take Velu's. */
index_system choose_index_system(cost_model *model, const multiplier *degree, index_wishes wishes);
