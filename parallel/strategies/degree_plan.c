#include "degree_plan.h"

#include <math.h>
#include <stdlib.h>

bool points_go_apart(const walk_setting *setting) {
    return setting->workers > 1 && setting->model.routines.lanes == 1;
}

/* How long an effort takes, with `beside` more urgent work to share the workers, and more again
 * from earlier steps. Work is priced too, and span a little even where it is hidden, since the
 * other work may be absent. The weights are those with the best simulated times. */
static float duration(const walk_setting *setting, effort e, float beside) {
    float shared = (e.work + 2.5F * beside) / (float)setting->workers;
    return fmaxf(e.span, shared) + 0.25F * e.span + price_of_work(setting->workers) * e.work;
}

static void add_task(effort *e, const walk_setting *setting, double cost) {
    float task = (float)(cost + setting->model.routines.task);
    e->work += task;
    e->span = fmaxf(e->span, task);
}

/* Adds what it takes to fan `tasks` out and to join them in a task of the given cost. */
static effort joined(effort e, const walk_setting *setting, uint32_t tasks, double join) {
    const routine_costs *k = &setting->model.routines;
    double apart = tasks > 1 ? k->handover + k->task : 0;
    return (effort){(float)(e.work + join + (tasks - 1) * apart), (float)(e.span + join + apart)};
}

/* 1, 2, 3, 4, 6, 8, 12, 16, ... */
static uint32_t next_count(uint32_t count) {
    return count == 1 ? 2 : count % 3 == 0 ? count / 3 * 4 : count / 2 * 3;
}

static uint32_t most_cuts(const walk_setting *setting) {
    return setting->workers < MAX_CUTS ? setting->workers : MAX_CUTS;
}

void degree_plan_free(degree_plan *plan) {
    free(plan->chunks);
    plan->chunks = NULL;
}

/* Gives the plan a copy of the chunks, all in one allocation. */
static bool keep_chunks(degree_plan *plan, const kps_chunk *chunks, uint32_t count) {
    size_t size = count * sizeof *chunks;
    for (uint32_t i = 0; i < count; i++)
        size += kps_chunk_used_size(&chunks[i]);
    degree_plan_free(plan);
    plan->chunks = malloc(size);
    if (!plan->chunks)
        return false;
    plan->chunk_count = count;
    char *storage = (char *)(plan->chunks + count);
    for (uint32_t i = 0; i < count; storage += kps_chunk_used_size(&chunks[i++])) {
        plan->chunks[i] = chunks[i];
        kps_chunk_move(&plan->chunks[i], storage);
    }
    return true;
}

/* Cuts KPS into at most `parts` chunks, and keeps them if they are the first or beat *best. */
static bool try_kps(degree_plan *plan, effort *best, walk_setting *setting, uint32_t parts) {
    const index_system *ijk = &plan->ijk;
    const index_ranges whole = kps_chunk_ranges(ijk, 0, 1);
    const size_t scratch_size = kps_chunk_scratch_size(ijk, &whole);
    kps_chunk chunks[MAX_CUTS];
    uint32_t count = 0;
    size_t size = scratch_size;
    for (uint32_t i = 0; i < parts; i++) {
        const index_ranges p = chunks[count].part = kps_chunk_ranges(ijk, i, parts);
        size += kps_chunk_storage_size(ijk, &p);
        const bool empty = span_size(p.rows) + span_size(p.blocks) + span_size(p.rest) == 0;
        count += !empty || (count == 0 && i + 1 == parts);
    }
    char *scratch = malloc(size);
    if (!scratch)
        return false;
    effort e = {0};
    char *storage = scratch + scratch_size;
    for (uint32_t i = 0; i < count; storage += kps_chunk_used_size(&chunks[i++])) {
        const index_ranges part = chunks[i].part;
        kps_chunk_init(&chunks[i], ijk, &part, storage, scratch);
        add_task(&e, setting, cost_kps(&setting->model, ijk, &chunks[i]));
    }
    e = joined(e, setting, count, 0);
    const bool better = !plan->chunks || duration(setting, e, 0) < duration(setting, *best, 0);
    const bool done = !better || keep_chunks(plan, chunks, count);
    *best = better ? e : *best;
    free(scratch);
    return done;
}

static bool plan_kps(degree_plan *plan, effort *best, walk_setting *setting) {
    bool planned = true;
    for (uint32_t parts = 1; planned && parts <= most_cuts(setting); parts = next_count(parts))
        planned = try_kps(plan, best, setting, parts);
    return planned;
}

/* The codomain if `points` is 0, and else one task's points. */
static effort resultant_effort(const degree_plan *plan, walk_setting *setting, uint32_t points,
                               cut how) {
    cost_model *model = &setting->model;
    const uint32_t copies = how.by_item ? 2 : 1;
    effort e = {0};
    if (degree_is_even(&plan->ijk)) { /* too short for any cut to pay */
        add_task(&e, setting, cost_even(model, plan->ijk.degree, points));
        return joined(e, setting, how.chunks * copies, 0);
    }
    if (points == 0 && plan->method == CODOMAIN_MONTGOMERY) {
        add_task(&e, setting, cost_xisog_montgomery(model, &plan->ijk));
        return e;
    }
    for (uint32_t i = 0; i < how.chunks * copies; i++) {
        index_ranges chunk = resultant_chunk_ranges(&plan->ijk, i / copies, how.chunks);
        add_task(&e, setting,
                 points > 0 ? cost_resultant_points(model, &plan->ijk, points, &chunk)
                            : cost_resultant_codomain(model, &plan->ijk, 2 / copies, &chunk));
    }
    if (plan->ijk.keeps_E_J) {
        const double one = (points > 0 ? cost_point_E_J : cost_codomain_E_J)(model, &plan->ijk);
        const uint32_t tasks = (points > 0 ? points : 2) * plan->ijk.blocks / plan->ijk.lanes;
        e.work += (float)(tasks * one);
    }
    return joined(e, setting, how.chunks * copies,
                  points > 0 ? cost_xeval(model, points, how.chunks)
                             : cost_xisog(model, &plan->ijk, how.chunks, plan->powers_apart));
}

static cut choose_cut(const degree_plan *plan, walk_setting *setting, uint32_t points,
                      float beside) {
    cut best = {1, false};
    float least = duration(setting, resultant_effort(plan, setting, points, best), beside);
    const bool by_item = points == 0 && points_go_apart(setting);
    for (uint32_t chunks = by_item ? 1 : 2; chunks << by_item <= most_cuts(setting);
         chunks = next_count(chunks)) {
        cut how = {chunks, by_item};
        float time = duration(setting, resultant_effort(plan, setting, points, how), beside);
        if (time < least) {
            least = time;
            best = how;
        }
    }
    return best;
}

/* Pushing a node of `points` points. */
static effort push_effort(const degree_plan *plan, walk_setting *setting, uint32_t points,
                          cut how) {
    const uint32_t tasks = points_go_apart(setting) ? points : 1;
    effort e = resultant_effort(plan, setting, points / tasks, how);
    return (effort){e.work * (float)tasks, e.span};
}

effort xmul_effort(const multiplier *chain, const walk_setting *setting, uint32_t points) {
    return (effort){
        (float)cost_xmul(&setting->model, chain, points),
        (float)cost_xmul(&setting->model, chain, points_go_apart(setting) ? 1 : points),
    };
}

double cost_recovery(const cost_model *model, const degree_plan *plan) {
    return (plan->method == CODOMAIN_TRIPLE ? cost_curve_from_triple
                                            : cost_curve_from_two_torsion)(model);
}

static void price_step(degree_plan *plan, walk_setting *setting, effort kps) {
    effort codomain = resultant_effort(plan, setting, 0, plan->codomain);
    if (recovers_codomain(plan)) {
        codomain = push_effort(plan, setting, setting->auxiliary_points, plan->urgent);
        codomain.span += (float)cost_recovery(&setting->model, plan);
    }
    plan->cost.codomain = codomain;
    plan->cost.own = (effort){kps.work + codomain.work, kps.span};
    for (int kind = 0; kind < NODE_KINDS; kind++) {
        const uint32_t points = kind == FOR_INNER ? setting->points : 1;
        const uint32_t cleared = setting->clear == CLEAR_ALL ? points : 1;
        effort clear = {0}, push = push_effort(plan, setting, points, plan->patient);
        if (setting->model.routines.lanes > 1) /* stored nodes share their passes */
            push.work = push_effort(plan, setting, 2 * points, plan->patient).work / 2;
        effort urgent = push_effort(plan, setting, points, plan->urgent);
        if (setting->clear != CLEAR_NOTHING)
            clear = xmul_effort(plan->chain, setting, cleared);
        plan->cost.descend[kind] = xmul_effort(plan->chain, setting, points);
        plan->cost.carry[kind] = (effort){clear.work + push.work, clear.span + push.span};
        plan->cost.pause[kind] = fmaxf(fmaxf(codomain.span, urgent.span),
                                       (codomain.work + urgent.work) / (float)setting->workers);
    }
}

/* The chunks that a large degree's index system is chosen for. */
static uint32_t easy_chunks(const walk_setting *setting, uint32_t degree) {
    const uint32_t lanes = setting->model.routines.lanes;
    uint32_t chunks = 1;
    for (uint32_t next = 2; next <= most_cuts(setting) && 8 * next * next * lanes < degree;
         next = next_count(next))
        chunks = next;
    return chunks;
}

/* The next step must then wait for the auxiliary points, which with several workers is worth it
 * only for a long xISOG. */
static bool recovery_pays(walk_setting *setting, float codomain) {
    enum { HANDOVERS_SAVED = 16 };
    const routine_costs *k = &setting->model.routines;
    const double wait = setting->workers > 1 ? HANDOVERS_SAVED * k->handover : 0;
    return setting->auxiliary_fix_curve &&
           cost_curve_from_triple(&setting->model) + k->task + wait < codomain;
}

/* Good strategies keep about two nodes stored. Lanes must suit a pass of one node, or with several
 * workers, of the one point that the next step waits for. */
static uint32_t points_pushed(const walk_setting *setting, uint32_t degree) {
    const bool late = setting->last_from > 0 && degree >= setting->last_from;
    const uint32_t stored = degree == setting->last_degree ? 0
                            : late                         ? 1
                            : setting->model.routines.lanes == 1
                                ? (setting->workers > 2 ? 1 : 2) * setting->points
                            : setting->workers == 1 ? setting->points
                                                    : 1;
    return setting->pushed > 0 ? setting->pushed : stored + setting->auxiliary_points;
}

bool degree_plan_init(degree_plan *plan, walk_setting *setting, const multiplier *chain) {
    const index_wishes wishes = {
        methods_of(setting->formula),
        points_pushed(setting, chain->value),
        setting->indices_as_for_one ? 1 : easy_chunks(setting, chain->value),
        .masks_no_rows = setting->dummy_free,
        .images_only = setting->auxiliary_fix_curve && setting->codomain == CODOMAIN_AUTO &&
                       chain->value >= setting->last_from,
    };
    *plan = (degree_plan){
        .chain = chain,
        .ijk = choose_index_system(&setting->model, chain, wishes),
        .method = setting->codomain == CODOMAIN_AUTO ? CODOMAIN_EDWARDS : setting->codomain,
    };
    effort kps = {0};
    if (!plan_kps(plan, &kps, setting))
        return false;

    const cut whole = {1, false};
    const uint32_t in_task = points_go_apart(setting) ? 1 : setting->points;
    const float codomain = resultant_effort(plan, setting, 0, whole).work;
    const float node = push_effort(plan, setting, setting->points, whole).work;
    const float siblings = node - resultant_effort(plan, setting, in_task, whole).work;
    if (setting->codomain == CODOMAIN_AUTO && recovery_pays(setting, codomain))
        plan->method = CODOMAIN_TRIPLE;
    const routine_costs *k = &setting->model.routines;
    plan->powers_apart = setting->workers > 1 && plan->method == CODOMAIN_EDWARDS &&
                         !degree_is_even(&plan->ijk) &&
                         cost_xisog(&setting->model, &plan->ijk, 1, false) -
                                 cost_xisog(&setting->model, &plan->ijk, 1, true) >
                             k->handover + k->task;
    plan->codomain = plan->method == CODOMAIN_MONTGOMERY
                         ? whole
                         : choose_cut(plan, setting, 0, setting->last_from > 0 ? 0 : node);
    plan->urgent =
        choose_cut(plan, setting, in_task, (recovers_codomain(plan) ? 0 : codomain) + siblings);
    /* Trees for larger teams store more nodes, whose pushes fill the workers without being cut. */
    const float stored = fmaxf(1, (float)setting->workers / 4) * node;
    const float beside = kps.work + codomain + stored + siblings;
    plan->patient = choose_cut(plan, setting, in_task, beside);
    plan->crowded =
        k->lanes > 2 * in_task ? choose_cut(plan, setting, k->lanes / 2, beside) : plan->patient;
    price_step(plan, setting, kps);
    return true;
}
