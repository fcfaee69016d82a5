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

typedef struct prime_power {
    uint32_t prime, exponent;
} prime_power;

enum { MAX_SIDE_PRIMES = 32 };

/* The torsion that one side of B-SIDH takes its kernels from, on the start curve or its twist. */
typedef struct bsidh_side {
    const limb *order;
    const prime_power *factors; /* ascending; the exponent of 2 is even */
    size_t factor_count;
    const limb *basis; /* re and im of x(P), x(Q) and x(P - Q) */
} bsidh_side;

/* p = 3 mod 4, and every integer has `limbs` limbs. */
typedef struct isomt_params {
    const char *name;
    const char *security; /* the status, in a few words */
    size_t bits, limbs;
    const limb *p, *start_A;

    /* CSIDH. p + 1 is 2^two_power times the odd primes in `factors`. The first `degrees` of them
     * are the isogeny degrees, ascending; the others are the rest of the cofactor. */
    unsigned two_power;
    const uint32_t *factors;
    size_t degrees, factor_count;
    const csidh_keyspace *keyspaces; /* the first is the default */
    size_t keyspace_count;

    /* B-SIDH: sides a and b. NULL in a CSIDH set. */
    const bsidh_side *sides;
} parameter_set;

static inline unsigned field_degree_of(const parameter_set *params) {
    return params->sides ? 2 : 1;
}

extern const parameter_set *const builtin_params[];
extern const size_t builtin_params_count;

#endif
