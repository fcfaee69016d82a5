/* The scale command: runs an operation on each team in turn, and models it too. */
#include "scale.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "ceiling.h"
#include "fail.h"
#include "lab_commands.h"
#include "numbers.h"
#include "report.h"
#include "statistics.h"
#include "table.h"
#include "trace.h"

enum { SCALE_RUNS = 31, PROFILED_RUNS = 3, MODELLED_THREADS = 64 };

/* By default the powers of two, and the number of cores. */
static size_t list_threads(const session *s, int *threads) {
    const char *given = s->args.options[OPTION_THREADS];
    if (given)
        return parse_ranges("--threads", given, threads, 1, ISOMT_MAX_THREADS);
    const int cores = s->cpu_count > 0 ? (int)s->cpu_count : (int)usable_cores(s);
    size_t count = 0;
    for (int n = 1; n <= cores || (s->args.options[OPTION_MODEL] && n <= MODELLED_THREADS); n++)
        if (n == cores || (n & (n - 1)) == 0)
            threads[count++] = n;
    return count;
}

/* hwloc can be told to describe another machine, whose CPUs are not there to measure on. */
static unsigned at_most_real(unsigned cpus) {
    cpu_set_t mask;
    if ((!getenv("HWLOC_SYNTHETIC") && !getenv("HWLOC_XMLFILE")) ||
        sched_getaffinity(0, sizeof mask, &mask) != 0)
        return cpus;
    return (unsigned)CPU_COUNT(&mask) < cpus ? (unsigned)CPU_COUNT(&mask) : cpus;
}

/* With --pin's list, only its distinct CPUs can be used. */
static unsigned measurable_threads(const session *s) {
    unsigned distinct = 0;
    if (!isomt_backend_available(s->backend))
        return 0;
    for (size_t i = 0; i < s->cpu_count; i++) {
        size_t first = 0;
        while (s->cpus[first] != s->cpus[i])
            first++;
        distinct += first == i;
    }
    return at_most_real(distinct > 0 ? distinct : usable_cpus(s));
}

/* Then a row of one thread is the baseline itself. */
static bool has_usual_options(const session *s) {
    return s->formula == ISOMT_FORMULA_HVELU && s->codomain == ISOMT_CODOMAIN_AUTO &&
           s->strategy <= ISOMT_STRATEGY_PARALLEL && !s->own_tree;
}

static void begin_row(const session *s, scale_row *row, isomt_context *context, size_t runs) {
    row->team = trial_create(s, context);
    row->samples = allocate(2 * runs, sizeof *row->samples);
    row->lone_rates = row->samples + runs;
}

/* All rows take the back end of the largest team that is timed, or else of the largest. */
static void keep_backend(session *s, const scale_results *r, const int *threads, unsigned most) {
    unsigned largest = 1, timed = 0;
    for (size_t i = 0; i < r->count; i++) {
        const unsigned team = (unsigned)threads[i];
        largest = team > largest ? team : largest;
        timed = team > timed && team <= most ? team : timed;
    }
    s->modelled = true; /* so that no thread starts */
    isomt_context *context = session_context_for(s, timed > 0 ? timed : largest);
    s->modelled = false;
    session_keep_backend(s, context, runs_many_actions(r->op));
    isomt_context_destroy(context);
}

/* Returns the rows to time, the baseline first. */
static size_t prepare_rows(session *s, scale_results *r, scale_row **timed) {
    int threads[ISOMT_MAX_THREADS];
    const unsigned most = measurable_threads(s);
    size_t count = 0;
    r->count = list_threads(s, threads);
    keep_backend(s, r, threads, most);
    r->rows = allocate(r->count, sizeof *r->rows);
    for (size_t i = 0; i < r->count; i++) {
        scale_row *row = &r->rows[i];
        row->threads = (unsigned)threads[i];
        if (row->threads > most && !s->args.options[OPTION_MODEL])
            fail(EXIT_USAGE,
                 "--threads: %u is more than the %u usable CPU%s; add --model to model such rows",
                 row->threads, most, most == 1 ? "" : "s");
        if (row->threads > most)
            continue;
        if (count == 0)
            begin_row(s, timed[count++] = &r->baseline, session_baseline(s), r->runs);
        if (row->threads > 1 || !has_usual_options(s))
            begin_row(s, timed[count++] = row, session_context_for(s, row->threads), r->runs);
    }
    return count;
}

/* The notice is about the team that came least near to its threads. */
static void find_ceilings(const scale_results *r, scale_row **timed, size_t count,
                          const lone_runs *lone) {
    const double baseline_ms = quantile_of(r->baseline.samples, r->runs, 0.5);
    const scale_row *worst = &r->baseline;
    double least = 1;
    for (size_t i = 0; i < count; i++) {
        scale_row *row = timed[i];
        row->ceiling = ceiling_of(row->team, row->lone_rates, r->runs, baseline_ms);
        const double share = row->ceiling / isomt_context_threads(row->team->context);
        if (share < least)
            worst = row, least = share;
    }
    show_status("%s", "");
    note_if_busy(worst->team, worst->ceiling, r->baseline.team, lone);
}

/* Each run starts with the next row, so that no row always follows the same one. */
static void time_rows(const scale_results *r, scale_row **timed, size_t count) {
    lone_runs lone = {0};
    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++) {
        show_status("scale: warming up %u", timed[i]->threads);
        trial_run(timed[i]->team, r->op);
        trial_reset(timed[i]->team);
        lone_runs_rate(&lone, timed[i]->team, r->op);
    }
    for (size_t run = 0; run < r->runs; run++) {
        show_status("scale: run %zu of %zu", run + 1, r->runs);
        for (size_t i = 0; i < count; i++) {
            scale_row *row = timed[(run + i) % count];
            row->samples[run] = trial_run(row->team, r->op);
            row->lone_rates[run] = lone_runs_rate(&lone, row->team, r->op);
        }
    }
    find_ceilings(r, timed, count, &lone);
    lone_runs_free(&lone);
}

/* Timing each task disturbs a run, so these runs come last. --trace gets the largest team's. */
static void profile_rows(const session *s, const scale_results *r, scale_row **timed,
                         size_t count) {
    const graph_sink to_trace = {trace_clear, trace_add, s->trace};
    for (size_t i = 0, largest = 0; i < count; i++) {
        scale_row *row = timed[i];
        trial *spare = trial_create(s, row->team->context);
        largest = row->threads > largest ? row->threads : largest;
        show_status("scale: timing the tasks of %u", row->threads);
        row->measured =
            profile_measure(spare, r->op, r->runs < PROFILED_RUNS ? r->runs : PROFILED_RUNS,
                            s->trace && row->threads == largest ? &to_trace : NULL);
        trial_destroy(spare);
        if (row->team->worker_count < row->threads && isomt_context_workers(row->team->context) > 0)
            notice("only %u of %u threads came; see OMP_THREAD_LIMIT and ulimit -u",
                   row->team->worker_count, row->threads);
    }
}

static void model_rows(const session *s, scale_results *r) {
    r->baseline.model = profile_model(s, session_baseline(s), r->op, NULL);
    for (scale_row *row = r->rows; row < r->rows + r->count; row++) {
        show_status("scale: modelling %u", row->threads);
        if (row->threads == 1 && has_usual_options(s))
            *row = r->baseline;
        else
            row->model = profile_model(s, session_context_for(s, row->threads), r->op, NULL);
    }
}

void command_scale(session *s) {
    check_one_form(s);
    if (s->args.options[OPTION_LATEX])
        note_unused(&s->args, WITH(SAMPLES), "with --latex");
    scale_results r = {one_operation(s), runs_wanted(s, SCALE_RUNS), .baseline.threads = 1};
    scale_row *timed[ISOMT_MAX_THREADS + 1];
    const size_t count = prepare_rows(s, &r, timed);
    time_rows(&r, timed, count);
    profile_rows(s, &r, timed, count);
    s->modelled = true;
    model_rows(s, &r);
    show_status("%s", "");

    for (size_t i = 0; i < r.count; i++)
        s->threads = i == 0 || r.rows[i].threads > s->threads ? r.rows[i].threads : s->threads;
    session_context(s, true);
    report_scale(s, &r);
    if (!isomt_backend_available(s->backend))
        note_unused(&s->args, WITH(RUNS) | WITH(SAMPLES) | WITH(TRACE),
                    "on a back end that this CPU lacks, since nothing is timed");
    for (size_t i = 0; i < count; i++) {
        isomt_context_destroy(timed[i]->team->context);
        trial_destroy(timed[i]->team);
        free(timed[i]->samples);
    }
    free(r.rows);
}
