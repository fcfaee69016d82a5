/* A task graph gives the same result in every order that its waits allow. Real threads seldom take
 * the order in which a missing wait shows, and two cores never take most of a large team's. So one
 * thread runs the plans of teams here, in random orders.
 *
 *     task_orders [planted]
 *
 * The last word drops one of the waits of each task that has several. */
#include <stdlib.h>

#include "operations.h"
#include "team.h"

static uint64_t state;
static bool shuffling, planted;

typedef struct waiting_task {
    uint64_t priority;
    int64_t needs;
    bool has_run;
} waiting_task;

bool __real_team_execute(team *t, const schedule *plan, team_task *run, void *job);
bool __wrap_team_execute(team *t, const schedule *plan, team_task *run, void *job);

/* A task keeps its random priority, so that some wait until nothing else can run. */
bool __wrap_team_execute(team *t, const schedule *plan, team_task *run, void *job) {
    if (!shuffling)
        return __real_team_execute(t, plan, run, job);
    waiting_task *tasks = calloc(plan->count, sizeof *tasks);
    require(tasks, "no memory");
    for (uint32_t rank = 0; rank < plan->count; rank++) {
        const uint32_t needs = plan->list[rank].needs;
        tasks[rank] = (waiting_task){next_random(&state), needs - (planted && needs > 1), false};
    }
    for (uint32_t done = 0; done < plan->count; done++) {
        waiting_task *next = NULL;
        for (waiting_task *other = tasks; other < tasks + plan->count; other++)
            if (other->needs <= 0 && !other->has_run && (!next || other->priority > next->priority))
                next = other;
        require(next, "no task is ready");
        const scheduled_task *task = &plan->list[next - tasks];
        run(job, task->task, 0);
        next->has_run = true;
        for (uint32_t i = 0; i < task->followers; i++)
            tasks[plan->followers[task->first_follower + i]].needs--;
    }
    free(tasks);
    return true;
}

static void compare_orders(const setup *how, const backend *which, unsigned orders) {
    static const unsigned teams[] = {2, 3, 4, 8, 64};
    static uint8_t expected[sizeof((scene *)NULL)->output];
    scene *s = scene_open(how, which);
    check(isomt_context_set_dry_run(s->context, 1));
    FOR_EACH_OPERATION(op, s, 0, " public_key public_key_b derive_raw derive_u vartime ") {
        shuffling = false;
        check(isomt_context_set_threads(s->context, 1));
        operation_prepare(op, s, 1);
        check(operation_run(op, s));
        memcpy(expected, s->output, s->output_size);
        for (const unsigned *size = teams; size < teams + COUNT_OF(teams); size++) {
            check(isomt_context_set_threads(s->context, *size));
            shuffling = true;
            for (unsigned i = 0; i < orders; i++) {
                operation_prepare(op, s, 1);
                trying("%s on %s, %s, %u workers", op->name, how->set, which->name, *size);
                require(operation_run(op, s) == ISOMT_OK &&
                            memcmp(expected, s->output, s->output_size) == 0,
                        "the order of the tasks matters");
            }
        }
    }
    shuffling = false;
    scene_close(s);
}

int main(int argc, char **argv) {
    static const setup setups[] = {
        {"toy-bsidh", .threads = 1},
        {"toy-bsidh", .threads = 1, .strategy = ISOMT_STRATEGY_PER_CURVE},
        {"mid", "oayt", .threads = 1},
        {"mid", "ctidh", .threads = 1},
        {"mid", "dctidh", .threads = 1},
        {"mid", "dummy-free", 1, .formula = ISOMT_FORMULA_SVELU},
        {"mid", "mcr", 1, .strategy = ISOMT_STRATEGY_PER_CURVE},
        {"mid", "few-oayt", 1, .codomain = ISOMT_CODOMAIN_MONTGOMERY},
        /* Only these have the longest chains, and the largest degrees. */
        {"bsidh-p253", .threads = 1},
        {"sidh-p434", .threads = 1},
        {"csidh-512", "ctidh-once", .threads = 1},
    };
    const backend *const tried[] = {best_backend(false), best_backend(true)};
    const unsigned orders = thorough() ? 20 : 2;
    (void)argv;
    planted = argc > 1;
    for (size_t b = 0; b < 1U + (tried[1]->number != tried[0]->number); b++)
        for (size_t i = 0; i < COUNT_OF(setups); i++)
            compare_orders(&setups[i], tried[b], orders);
    return EXIT_SUCCESS;
}
