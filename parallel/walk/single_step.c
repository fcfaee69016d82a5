#include "single_step.h"

#include <stdlib.h>

single_step *single_step_create(const engine *e, step_wishes wishes) {
    single_step *step = calloc(1, sizeof *step);
    if (!step)
        return NULL;
    engine_walk_setting(e, &step->setting);
    step->setting.workers = wishes.one_worker ? 1 : step->setting.workers;
    step->setting.indices_as_for_one = wishes.same_indices;
    step->setting.codomain = wishes.codomain;
    step->setting.points = step->setting.last_from = 1;
    step->setting.auxiliary_points = wishes.points + (wishes.codomain == CODOMAIN_TWO_TORSION);
    step->setting.last_degree = wishes.degree;
    step->setting.pushed = wishes.indices_for;
    multiplier_init(&step->chain, wishes.degree);

    const degree_plan *degree = &step->degree;
    const multiplier *chain = &step->chain;
    const walk_spec spec = {&step->setting, STRATEGY_MULTIPLICATIVE,          &degree, 1,
                            &chain,         .cofactor_count = wishes.multiply};
    if (degree_plan_init(&step->degree, &step->setting, chain))
        step->plan = walk_plan_create(&spec);
    if (step->plan)
        return step;
    single_step_destroy(step);
    return NULL;
}

void single_step_destroy(single_step *step) {
    if (!step)
        return;
    walk_plan_destroy(step->plan);
    degree_plan_free(&step->degree);
    free(step);
}
