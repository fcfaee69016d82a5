/* The exchange command: whole key exchanges, in turn on one thread and on the team. */
#include <math.h>
#include <stdlib.h>

#include "ceiling.h"
#include "fail.h"
#include "key_files.h"
#include "lab_commands.h"
#include "report.h"
#include "statistics.h"

enum { EXCHANGE_RUNS = 5 };

static json_t *report_workers(const session *s, const trial *t) {
    json_t *workers = json_array();
    report_text(s, "\n  worker   core   pinned   busy share   tasks\n");
    for (unsigned i = 0; i < t->worker_count; i++) {
        double mean_tasks;
        const isomt_worker mean = trial_worker(t, i, &mean_tasks), *w = &mean;
        const double share = w->busy_ms / (w->busy_ms + w->wait_ms);
        const json_int_t tasks = (json_int_t)mean_tasks;
        report_text(s, "  %6u %6d %8s %11.1f%% %7lld\n", i, w->cpu, w->pinned ? "yes" : "no",
                    100 * share, tasks);
        append(workers,
               json_pack("{si sb sf sf sf sI}", "cpu", w->cpu, "pinned", w->pinned, "busy_ms",
                         w->busy_ms, "wait_ms", w->wait_ms, "busy_share", share, "tasks", tasks));
    }
    return workers;
}

void command_exchange(session *s) {
    const operation *exchange = find_operation(s, "exchange");
    const size_t runs = runs_wanted(s, EXCHANGE_RUNS);
    session_keep_backend(s, session_context(s, true), false);
    trial *alone = trial_create(s, session_baseline(s));
    trial *team = trial_create(s, session_context(s, true));
    double *alone_ms = allocate(4 * runs, sizeof *alone_ms), *team_ms = alone_ms + runs;
    double *ratios = team_ms + runs, *rates = ratios + runs;
    lone_runs lone = {0};
    for (size_t run = 0; run < runs; run++) {
        trial_run(alone, exchange);
        trial_run(team, exchange);
        rates[run] = lone_runs_rate(&lone, team, exchange);
        alone_ms[run] = alone->ms;
        team_ms[run] = team->ms;
        ratios[run] = alone->ms / team->ms;
        show_progress("exchange", run + 1, runs);
    }
    const double baseline = quantile(alone_ms, runs, 0.5), median = quantile(team_ms, runs, 0.5);
    const double speedup = quantile(ratios, runs, 0.5);
    const double ceiling = ceiling_of(team, rates, runs, baseline);
    char digits[2 * sizeof team->shared_key + 1];
    isomt_hex(digits, team->shared_key, sizeof team->shared_key);

    warn_of_new_key(s);
    note_if_busy(team, ceiling, alone, &lone);
    report_heading(s);
    report_text(s, "Both sides agree on the shared key %s\n\n", digits);
    report_text(s, "Two key pairs and two derivations, validation included (median of %zu):\n",
                runs);
    report_text(s, "  %3d thread   %9.2f ms\n", 1, baseline);
    report_text(s, "  %3u thread%c  %9.2f ms   speed-up %.2f\n", team->worker_count,
                team->worker_count == 1 ? ' ' : 's', median, speedup);
    if (team->worker_count > 1 && !isnan(ceiling))
        report_text(s, "  independent runs on those CPUs: ceiling %.2f\n", ceiling);
    json_t *body = json_pack("{sb ss sI sf sf sf}", "agree", true, "shared_key", digits, "runs",
                             (json_int_t)runs, "baseline_ms", baseline, "median_ms", median,
                             "speedup", speedup);
    put(body, "ceiling", isnan(ceiling) ? json_null() : json_real(ceiling));
    put(body, "workers", report_workers(s, team));
    report_finish(s, body);

    free(alone_ms);
    lone_runs_free(&lone);
    isomt_context_destroy(alone->context);
    trial_destroy(alone);
    trial_destroy(team);
}
