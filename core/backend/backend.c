#include "backend.h"

#include <math.h>

#include "x_only.h"

/* The build defines ISOMT_BACKENDS as EACH(portable) EACH(adx) and so on. */
#define EACH(name) extern const backend backend_##name;
ISOMT_BACKENDS
#undef EACH

#define EACH(name) &backend_##name,
const backend *const backends[] = {ISOMT_BACKENDS NULL};

double backend_estimate(const backend *b, const cpu_info *cpu, workload work) {
    const routine_costs costs = b->costs(cpu, work.bits, work.two_power, work.degree);
    const unsigned workers = work.kind == ONE_OPERATION ? work.workers : 1;
    if (work.kind == COUNTING && costs.lanes > 1)
        return INFINITY;
    if (work.degree == 2)
        return estimate_bsidh(&costs, workers, work.roots_per_bit);
    const routine_costs chosen = costs_favour_1x8(&costs, workers) ? costs_of_1x8(costs) : costs;
    const double singly = estimate_csidh(&chosen, workers);
    return work.kind == MANY_OPERATIONS ? MIN(singly, estimate_in_simd_batch(&costs)) : singly;
}

const backend *cheapest_backend(const cpu_info *cpu, workload work) {
    const backend *best = NULL;
    double least = INFINITY;
    for (const backend *const *b = backends; *b; b++) {
        const double time = (*b)->runs_on(cpu) ? backend_estimate(*b, cpu, work) : INFINITY;
        if (time < least)
            best = *b, least = time;
    }
    return best;
}

size_t scalar_field_size(size_t bits) {
    (void)bits;
    return sizeof(scalar_field);
}

const field *scalar_field_of(scalar_field *S, unsigned degree) {
    S->fp.curve = &x_only_routines;
    return degree == 1 ? &S->fp : field_init_quadratic(&S->fp2, &S->fp);
}
