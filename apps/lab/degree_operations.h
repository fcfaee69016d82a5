/* The operations that --degree runs, in either program. */
#ifndef ISOMT_DEGREE_OPERATIONS_H
#define ISOMT_DEGREE_OPERATIONS_H

#include "trial.h"

/* Runs the part of an isogeny that the trial's operation names. */
void run_by_degree(trial *t);

/* clang-format off */
#define DEGREE_OPERATIONS \
    {"xmul", BY_DEGREE, run_by_degree, NULL, ISOMT_PART_XMUL}, \
    {"kps", BY_DEGREE, run_by_degree, NULL, ISOMT_PART_KPS}, \
    {"xisog", BY_DEGREE, run_by_degree, NULL, ISOMT_PART_XISOG}, \
    {"xeval", BY_DEGREE, run_by_degree, NULL, ISOMT_PART_XEVAL}, \
    {"isogeny", BY_DEGREE, run_by_degree, NULL, ISOMT_PART_ISOGENY}
/* clang-format on */

#endif
