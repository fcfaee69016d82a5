/* The back ends that tests run on: the library's, and some that only tests have. */
#pragma once

#include "backend.h"

extern const backend backend_portable;

/* The routines of `ifma`, `avx-ifma` and `avx512f` in plain C. */
extern const backend backend_plain_lanes, backend_plain_4_lanes, backend_plain_28_bits;

/* The 1x8-way field at any width, in plain C and as `ifma` has it. These have no Fp2. */
extern const backend backend_plain_1x8, backend_ifma_1x8;

/* NULL if this build has none of that name. */
const backend *backend_named(const char *name);

bool backend_runs_here(const backend *which); /* false for NULL */
bool backend_has_lanes(const backend *which);
