/* The back ends by their public numbers. */
#include "context.h"
#include "cpu.h"
#include "mxcsr.h"

const backend *backend_numbered(isomt_backend number) {
    const backend *const *b = backends;
    while (*b && (*b)->number != (int)number)
        b++;
    return *b;
}

/* Over the steps of both sides. */
static double roots_per_bit(const bsidh_side *sides) {
    double roots = 0, bits = 0;
    for (const bsidh_side *side = sides; side < sides + 2; side++) {
        for (const prime_power *f = side->factors; f < side->factors + side->factor_count; f++) {
            uint32_t root = 1;
            while ((uint64_t)(root + 1) * (root + 1) <= f->prime)
                root++;
            roots += f->exponent * root;
            bits += f->exponent * (31.5 - __builtin_clz(f->prime));
        }
    }
    return roots / bits;
}

static workload workload_of(const isomt_params *params, workload_kind kind, unsigned workers) {
    return (workload){params->bits,
                      limbs_trailing_ones_var(params->p, params->limbs),
                      field_degree_of(params),
                      workers,
                      kind,
                      params->sides ? roots_per_bit(params->sides) : 0};
}

const backend *backend_for(const isomt_params *params, workload_kind kind, unsigned workers) {
    const cpu_info cpu = cpu_here();
    const uint32_t saved = mxcsr_exchange(MXCSR_CONSTANT_TIME); /* costs are in floating point */
    const backend *cheapest = cheapest_backend(&cpu, workload_of(params, kind, workers));
    mxcsr_exchange(saved);
    return cheapest;
}

double isomt_backend_estimate(isomt_backend number, const isomt_params *params, unsigned threads) {
    const backend *b = backend_numbered(number);
    if (!b || !params || threads > ISOMT_MAX_THREADS)
        return 0;
    const cpu_info cpu = cpu_here();
    const uint32_t saved = mxcsr_exchange(MXCSR_CONSTANT_TIME);
    const workload work =
        workload_of(params, threads == ISOMT_IN_A_BATCH ? MANY_OPERATIONS : ONE_OPERATION, threads);
    const volatile double ratio = backend_estimate(b, &cpu, work) /
                                  backend_estimate(cheapest_backend(&cpu, work), &cpu, work);
    mxcsr_exchange(saved);
    return ratio;
}

routine_costs backend_costs(const backend *b, const isomt_params *params) {
    return built_in_costs(b, params->p, params->bits, field_degree_of(params));
}

int isomt_backend_available(isomt_backend number) {
    const backend *b = backend_numbered(number);
    const cpu_info cpu = cpu_here();
    return number == ISOMT_BACKEND_AUTO || (b && b->runs_on(&cpu));
}

isomt_backend isomt_backend_at(size_t index) {
    const backend *const *b = backends;
    for (; *b && index > 0; index--)
        b++;
    return *b ? (isomt_backend)(*b)->number : ISOMT_BACKEND_AUTO;
}

const char *isomt_backend_name(isomt_backend number) {
    const backend *b = backend_numbered(number);
    return b ? b->name : number == ISOMT_BACKEND_AUTO ? "auto" : NULL;
}

const char *isomt_backend_needs(isomt_backend number) {
    const backend *b = backend_numbered(number);
    return b ? b->needs : "";
}

size_t isomt_backend_limbs(isomt_backend number, size_t bits) {
    const backend *b = backend_numbered(number);
    return b ? backend_limbs(b, bits) : 0;
}

int isomt_backend_specialised(isomt_backend number, const isomt_params *params) {
    const backend *b = backend_numbered(number);
    return b && params && b->specialised(params->bits, field_degree_of(params));
}
