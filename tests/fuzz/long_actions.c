/* Valid exponents can ask for hours of isogenies, which a fuzzer would take for a hang. The linker
 * sends the programs' calls here, and a run is abandoned before it starts such an action. */
#include <isomt/isomt.h>

#include <stdlib.h>

#include "harness.h"

enum { MOST_STEPS = 40 }; /* for each degree */

static void check_steps(long long steps) {
    if (steps > MOST_STEPS && steps <= ISOMT_MAX_EXPONENT) /* the library refuses more */
        abandon_run();
}

static void check_exponents(const int32_t *exponents, size_t count) {
    for (size_t i = 0; i < count; i++)
        check_steps(llabs(exponents[i]));
}

WRAP(isomt_status, isomt_csidh_action_vartime, isomt_context *context, isomt_curve *out,
     const int32_t *exponents, size_t count, const isomt_curve *E) {
    check_exponents(exponents, count);
    return __real_isomt_csidh_action_vartime(context, out, exponents, count, E);
}

WRAP(isomt_status, isomt_csidh_action_vartime_many, isomt_context *context, isomt_curve *const *out,
     const int32_t *exponents, size_t count, const isomt_curve *const *curves, size_t actions) {
    check_exponents(exponents, count * actions);
    return __real_isomt_csidh_action_vartime_many(context, out, exponents, count, curves, actions);
}

WRAP(isomt_status, isomt_csidh_action_bounded, isomt_context *context, isomt_curve *out,
     uint32_t bound, const int32_t *exponents, size_t count, const isomt_curve *E) {
    check_steps(bound);
    return __real_isomt_csidh_action_bounded(context, out, bound, exponents, count, E);
}

WRAP(isomt_status, isomt_csidh_action_bounded_many, isomt_context *context, isomt_curve *const *out,
     uint32_t bound, const int32_t *exponents, size_t count, const isomt_curve *const *curves,
     size_t actions) {
    check_steps(bound);
    return __real_isomt_csidh_action_bounded_many(context, out, bound, exponents, count, curves,
                                                  actions);
}
