/* What a back end's routines cost, and which of them it prefers. Planners use only the ratios, so
 * one machine's figures serve others. */
#pragma once

#include "dac.h"

/* Times are in nanoseconds, for an operation on all lanes. */
typedef struct routine_costs {
    unsigned lanes;
    double mul, sqr, add;
    double term, reduce; /* a dot product of n terms costs n term + reduce */
    double gcd;          /* an inversion or a Legendre symbol */

    /* These are 0 on one lane. */
    double move;       /* gathering or scattering all lanes */
    double xdbladd[2]; /* an n-way xDBLADD: for four values, which are two points, and for eight */
    double xdbladd_moves; /* what KPS adds to each, to gather its points */
    double dac_step[2];   /* a DAC's step on one point and on two, as a share of xdbladd[0] */
    /* If one point's ladder has a table of its constants: the shares of xdbladd[0] that this saves
     * in each step, and costs at the start. */
    double ladder_saving, ladder_table;
    /* Two terms of Winograd's inner product, as a share of `term`; or 0 if they are a term and
     * two sums. */
    double winograd_pair;

    xmul_method xmul[2];           /* the quicker method for one point, and for two */
    bool fused_three_point_ladder; /* a bit's doubling and addition are one xDBLADD */

    /* The arithmetic of the back end's 1x8-way field, or 0 if it has none. */
    double mul_1x8, sqr_1x8, add_1x8, term_1x8, reduce_1x8;

    /* The scheduler's costs, which all back ends share. */
    double task;     /* claiming and finishing a task */
    double handover; /* what is added if another worker wrote its inputs, of USUAL_HANDOVER_BYTES */
    double planning; /* for each task of a new graph */
    double region;   /* starting and ending a team of several threads */
    double handover_kib; /* what each further KiB adds to a hand-over */
    double contention;   /* a turn at the task list, after another worker's */
    double wake;         /* until a sleeping worker runs */
    double wake_call;    /* the part of that which the waker spends */

    uint32_t element_bytes; /* of one lane's value; an engine fills it in */
} routine_costs;

/* For the primes of the built-in sets, on average. */
#define DAC_STEPS_PER_BIT 1.48

/* The mean of a kernel table of 3 KiB and of a point, which go out and come back. */
enum { USUAL_HANDOVER_BYTES = 1632 };

/* A bit of Montgomery's ladder in lanes, on one point or on two. */
static inline double ladder_step_cost(const routine_costs *k, bool two_points) {
    return k->xdbladd[two_points] * (two_points ? 1 : 1 - k->ladder_saving);
}

/* The members that are times, by their names in tuning files. */
const char *cost_name(size_t index); /* NULL past the last */
double *cost_at(routine_costs *costs, size_t index);

/* One xDBL or xADD, on one lane. */
double cost_curve_step(const routine_costs *k);

/* The measure of the papers' tables: a product in Fp costs 1, and all else nothing. */
routine_costs costs_of_products(unsigned degree);

/* For back ends. Takes costs that were measured at one width to `ratio` times as many limbs, and
 * adds those that all back ends share for a prime of that many bits. */
routine_costs costs_scaled(routine_costs measured, double ratio, size_t bits);

/* For back ends. The costs with reductions that skip this share of their limb products. */
routine_costs costs_skipping(routine_costs costs, double share);

/* Fp2 as field_quadratic.h builds it, over Fp with the given costs. */
routine_costs costs_of_quadratic(routine_costs base);

/* A SIMD batch, in which each lane is an instance of its own. */
routine_costs costs_of_simd_batch(routine_costs base);

/* The 1x8-way field, which has one lane. */
routine_costs costs_of_1x8(routine_costs lanes);

/* The costs with those of the 1x8-way field multiplied by a factor. */
routine_costs costs_scaling_1x8(routine_costs lanes, double factor);
