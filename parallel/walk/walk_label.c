#include "walk_label.h"

static task_label over(const char *kind, const char *detail, const walk_plan *plan, span factors) {
    task_label label = {kind, detail, UINT32_MAX, 0, -1};
    for (uint32_t i = factors.from; i < factors.to; i++) {
        const multiplier *m = plan->factors[i];
        label.least = multiplier_least(m) < label.least ? multiplier_least(m) : label.least;
        label.most = m->value > label.most ? m->value : label.most;
    }
    label.least = label.most > 0 ? label.least : 1;
    label.most = label.most > 0 ? label.most : 1;
    return label;
}

static task_label label_isogeny(const walk_plan *plan, const walk_task *task) {
    const span step = {task->step, task->step + 1};
    const bool whole = task->part.count == 0 && plan->steps[task->step]->ijk.rows > 0;
    const char *detail = whole ? "with resultants" : "";
    switch (task->kind) {
    case TASK_KPS:
        return over("kps", "", plan, step);
    case TASK_CODOMAIN_E_J:
        return over("resultant", "codomain's E_J", plan, step);
    case TASK_POINT_E_J:
        return over("resultant", "point's E_J", plan, step);
    case TASK_CODOMAIN_RESULTANT:
        return over("resultant", "codomain", plan, step);
    case TASK_POINT_RESULTANT:
        return over("resultant", "points", plan, step);
    case TASK_POWERS:
        return over("xisog", "powers", plan, step);
    case TASK_RECOVER:
        return over("xisog", "from images", plan, step);
    default:
        return over(task->kind == TASK_XISOG ? "xisog" : "xeval", detail, plan, step);
    }
}

task_label walk_task_label(const walk_plan *plan, const walk_task *task,
                           const instance_mask *found) {
    if (task->kind == TASK_DOUBLINGS || task->kind == TASK_ADDITIONS)
        return over("xmul", task->kind == TASK_DOUBLINGS ? "doublings" : "additions", plan,
                    plan->secret_bits ? (span){0, plan->step_count}
                                      : plan->ladders[task->ladder.index].factors);
    if (task->kind == TASK_THREE_POINT_LADDER)
        return over("xmul", "ladder", plan, (span){0, plan->step_count});
    if (task->kind == TASK_CLEAR)
        return (task_label){"xmul", "doublings", 2, 2, -1};
    if (task->kind == TASK_LEGENDRE)
        return over("xmul", "Legendre symbol", plan, (span){0, 0});
    if (task->kind < TASK_DOUBLINGS)
        return over("xmul", "", plan, task->range);
    task_label label = label_isogeny(plan, task);
    if (found[task->step].bytes == 0 && task->kind != TASK_RECOVER && task->kind != TASK_POWERS)
        label.detail = "no kernel", label.cost = 0;
    return label;
}
