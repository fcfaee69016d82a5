/* Parameter sets: immutable public data. */
#ifndef ISOMT_PARAMS_H
#define ISOMT_PARAMS_H

#include "limbs.h"

/* What an exponent e with bound m may be, and how its m steps are taken. */
typedef enum csidh_style {
    STYLE_MCR,        /* 0 <= e <= m; one point, with dummy steps */
    STYLE_OAYT,       /* -m <= e <= m; two points, with dummy steps */
    STYLE_DUMMY_FREE, /* -m <= e <= m and e = m mod 2; two points, with steps that cancel */
} csidh_style;

typedef struct isomt_keyspace {
    const char *name;
    csidh_style style;
    const uint8_t *bounds; /* one per degree, at most 127 */
    const struct isomt_params *params;
} csidh_keyspace;

enum { MAX_DEGREES = 512 };

/* p + 1 = 2^two_power times the odd primes in `factors`, and p = 3 mod 4. The first `degrees`
 * factors are the isogeny degrees, ascending; the others are the rest of the cofactor. */
typedef struct isomt_params {
    const char *name;
    const char *security; /* the status, in a few words */
    size_t bits, limbs;
    const limb *p, *start_A;
    unsigned two_power;
    const uint32_t *factors;
    size_t degrees, factor_count;
    const csidh_keyspace *keyspaces; /* the first is the default */
    size_t keyspace_count;
} csidh_params;

extern const csidh_params *const builtin_params[];
extern const size_t builtin_params_count;

#endif
