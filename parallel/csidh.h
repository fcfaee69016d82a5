/* The CSIDH group action, as rounds of walks. Curves are plain coefficients A of MAX_LIMBS limbs.
 */
#ifndef ISOMT_CSIDH_H
#define ISOMT_CSIDH_H

#include "csidh_planner.h"
#include "probes.h"
#include "random_source.h"
#include "validate.h"

typedef struct csidh csidh;

/* `e` is an engine for the set's prime, and outlives the result. NULL if memory runs out. */
csidh *csidh_create(engine *e, const parameter_set *params);
void csidh_destroy(csidh *group);

engine_status csidh_validate_var(csidh *group, curve_verdict *verdict, const limb *A);

typedef struct csidh_request {
    const csidh_keyspace *keyspace;
    const int32_t *exponents; /* secret, and in the key space */
    const limb *A;            /* a valid curve */
    random_source random;
    /* Optional. Shown all that a round makes public: its plan, and each step's kernel bit. */
    void (*observe)(void *observer, const walk_plan *plan, const bool *found);
    void *observer;
} csidh_request;

/* Writes the curve that the exponents lead to. It stays secret to the taint checkers. */
engine_status csidh_act(csidh *group, limb *result, const csidh_request *request);

/* Adds up the rounds of an action in which no kernel fails. */
engine_status csidh_lane_use(csidh *group, lane_use use[PHASES], const csidh_keyspace *keyspace);

engine_status status_of_random(random_status status);

#endif
