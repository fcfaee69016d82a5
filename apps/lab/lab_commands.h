/* The experiments' rows of the command table. */
#ifndef ISOMT_LAB_COMMANDS_H
#define ISOMT_LAB_COMMANDS_H

#include "experiments.h"

#define EXPERIMENT_OPTIONS (WITH(JSON) | WITH(RUNS) | WITH(ONLY) | WITH(DEGREE))

/* clang-format off */
#define LAB_COMMANDS(kinds, operations) \
    {"bench", "[--runs N] [--only OPERATION] [--degree L]", \
     "times " operations ";\n      with --degree, xmul, kps, xisog, xeval and isogeny", \
     "bench --only validate --runs 101 --json", command_bench, \
     .options = EXPERIMENT_OPTIONS | (kinds)}, \
    {"count", "[--runs N] [--only OPERATION] [--degree L]", \
     "prints the same operations' mean field operations", \
     "count --formula tvelu", command_count, \
     .options = EXPERIMENT_OPTIONS | (kinds)}
/* clang-format on */

#endif
