#include "single_isogeny.h"

#include <stdlib.h>

#include "curve.h"
#include "walk_run.h"

typedef struct operation {
    isogeny_request *request;
    walk w;
    kernel_verdict verdict;
    bool done;
} operation;

static kernel_verdict check_kernel(const walk *w) {
    const field *F = w->F;
    const curve *E = walk_curve(w, 0);
    arena scratch = walk_scratch(w, 0);
    point *P = fe_take(F, &scratch, 2);
    fe_copy(F, P, walk_point(w, ROOT_SLOT), 2);
    if (curve_is_singular(F, E, scratch))
        return KERNEL_ON_SINGULAR_CURVE;
    if (F->is_zero(F, P))
        return KERNEL_AT_ORIGIN;
    if (w->plan->factors[0]->value == 4) {
        xdbl_times(F, P, E, 1, scratch);
        if (F->is_zero(F, P) || point_is_infinity(F, P))
            return point_is_infinity(F, P) ? KERNEL_OF_OTHER_ORDER : KERNEL_AT_ORIGIN;
        xdbl_times(F, P, E, 1, scratch);
    } else {
        F->xmul(F, &P, 1, E, w->plan->factors, 1, scratch);
    }
    return point_is_infinity(F, P) ? KERNEL_VALID : KERNEL_OF_OTHER_ORDER;
}

static void direct(team *workers, void *argument) {
    operation *op = argument;
    isogeny_request *request = op->request;
    walk *w = &op->w;
    curve_load(w->F, walk_curve(w, 0), request->A);
    point_load(w->F, walk_point(w, ROOT_SLOT), request->kernel_x);
    for (uint32_t i = 0; i < request->point_count; i++)
        point_load(w->F, walk_point(w, FIRST_PASSENGER_SLOT + i), request->points[i].x);
    w->choices[0] = (step_choice){.real = CT_TRUE};

    op->verdict = check_kernel(w);
    op->done = op->verdict != KERNEL_VALID || walk_run(w, workers);
    if (op->verdict != KERNEL_VALID || !op->done)
        return;
    curve_store(w->F, request->A, walk_curve(w, 1), walk_scratch(w, 0));
    for (uint32_t i = 0; i < request->point_count; i++) {
        const point *image = walk_point(w, FIRST_PASSENGER_SLOT + i);
        request->points[i].infinite = point_is_infinity(w->F, image) != 0;
        point_store(w->F, request->points[i].x, image, walk_scratch(w, 0));
    }
}

engine_status single_isogeny_var(engine *e, kernel_verdict *verdict, isogeny_request *request) {
    walk_setting *setting = malloc(sizeof *setting);
    if (!setting)
        return ENGINE_NO_MEMORY;
    engine_walk_setting(e, setting);
    setting->points = 1;
    setting->passengers = request->point_count;
    multiplier chain;
    multiplier_init(&chain, request->degree);

    degree_plan degree;
    const degree_plan *step = &degree;
    const walk_spec spec = {setting, STRATEGY_MULTIPLICATIVE, .steps = &step, .step_count = 1};
    walk_plan *plan = degree_plan_init(&degree, setting, &chain) ? walk_plan_create(&spec) : NULL;
    operation op = {.request = request};
    if (plan && walk_prepare(&op.w, e, plan))
        engine_run(e, direct, &op);
    *verdict = op.verdict;

    walk_plan_destroy(plan);
    degree_plan_free(&degree);
    free(setting);
    return op.done ? ENGINE_OK : ENGINE_NO_MEMORY;
}
