#include "probes.h"

#include <stdlib.h>

#include "field_1x8.h"
#include "simd.h"

enum { REPEATS_PER_CHECK = 256 }; /* so that looking for a cancellation is not what gets timed */

bool probe_routine(engine *e, field_routine routine, size_t repeats) {
    const field *F = e->F, *W = F->vector;
    const size_t w = W->words, count = 2 + PROBE_DOT_TERMS;
    arena scratch = engine_scratch(e);
    fe *vectors = fe_take(W, &scratch, count), *single = fe_take(F, &scratch, 2);
    const fe *others = vectors + 2 * w;
    F->load(F, single, plain_take(F, &scratch, 2));
    fe_copy(F, single + F->words, single, 1);
    for (fe *a = vectors; a < vectors + count * w; a += w)
        fe_copy(W, a, lanes_broadcast(F, a, single), 1);

    for (size_t i = 0; i < repeats; i++) {
        if (i % REPEATS_PER_CHECK == REPEATS_PER_CHECK - 1 && engine_is_cancelled(e))
            return false;
        fe *a = vectors + i % 2 * w, *x = single + i % 2 * F->words;
        if (routine == ROUTINE_MUL)
            fe_mul(W, a, a, others);
        else if (routine == ROUTINE_SQR)
            fe_sqr(W, a, a);
        else if (routine == ROUTINE_ADD)
            fe_add(W, a, a, others);
        else if (routine == ROUTINE_DOT)
            lanes_dot(F, a, a, 0, others, (ptrdiff_t)w, PROBE_DOT_TERMS, 0);
        else if (routine == ROUTINE_INV)
            F->inv(F, x, x);
        else
            F->is_square(F, x);
    }
    return true;
}

walk_phase phase_of(task_kind kind) {
    return kind == TASK_KPS ? PHASE_KPS
           : kind == TASK_POWERS || kind == TASK_CODOMAIN_E_J || kind == TASK_CODOMAIN_RESULTANT ||
                   kind == TASK_XISOG || kind == TASK_RECOVER
               ? PHASE_XISOG
           : kind == TASK_POINT_E_J || kind == TASK_POINT_RESULTANT || kind == TASK_XEVAL
               ? PHASE_XEVAL
               : PHASE_XMUL;
}

bool probe_lanes(lane_use use[PHASES], const engine *e, const walk_plan *plan) {
    enum { XDBLADD_PRODUCTS = 3 };
    cost_model *issued = calloc(2, sizeof *issued);
    if (!issued)
        return false;
    cost_model *needed = issued + 1;
    issued->routines = needed->routines = costs_of_products(1);
    issued->karatsuba_from = needed->karatsuba_from = plan->steps[0]->ijk.karatsuba_from;
    const routine_costs *real = &e->costs;
    routine_costs *counted = &issued->routines;
    const bool four_way = real->lanes == 8 && real->xdbladd[0] < real->xdbladd[1];
    counted->lanes = real->lanes;
    counted->xdbladd[0] = four_way ? XDBLADD_PRODUCTS / 2.0 : XDBLADD_PRODUCTS;
    counted->xdbladd[1] = XDBLADD_PRODUCTS * (real->lanes == 4 ? 2 : 1);
    counted->fused_three_point_ladder = real->fused_three_point_ladder;
    for (size_t i = 0; i < 2; i++) {
        counted->xmul[i] = real->xmul[i];
        counted->dac_step[i] = (double)(i + 1) / 2; /* one point's vectors are half as long */
    }
    const size_t bits = e->F->mod.bits; /* in the 1x8-way layout only a value's padding is idle */
    const double share =
        e->in_1x8 ? (double)words_1x8(bits) / (double)(limbs_1x8(bits) * LIMBS_1X8) : 1;
    for (const walk_task *task = plan->tasks; task < plan->tasks + plan->order.count; task++) {
        use[phase_of(task->kind)].issued += share * walk_task_cost(issued, plan, task);
        use[phase_of(task->kind)].needed += walk_task_cost(needed, plan, task);
    }
    free(issued);
    return true;
}
