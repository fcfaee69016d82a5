#include "experiments.h"

#include <stdlib.h>
#include <time.h>

#include "fail.h"
#include "numbers.h"
#include "report.h"
#include "scheme.h"

enum { MAX_RUNS = 1000000, MAX_OPERATIONS = 32, BENCH_RUNS = 31, COUNT_RUNS = 32 };

static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

trial *trial_create(const session *s, isomt_context *context) {
    trial *t = allocate(1, sizeof *t);
    t->s = s;
    t->context = context;
    return t;
}

void trial_destroy(trial *t) {
    isomt_curve_destroy(t->curve);
    free(t);
}

void trial_run(trial *t, const operation *op) {
    t->op = op;
    op->run(t);
}

void trial_start(trial *t) {
    check(isomt_context_counts(t->context, &t->counts), NULL);
    t->repeats = 1;
    t->ms = now_ms();
}

void trial_stop(trial *t) {
    t->ms = now_ms() - t->ms;
    isomt_counts now, before = t->counts;
    check(isomt_context_counts(t->context, &now), NULL);
    t->counts = (isomt_counts){now.mul - before.mul, now.sqr - before.sqr, now.add - before.add,
                               now.inv - before.inv, now.legendre - before.legendre};
}

void trial_note_workers(trial *t) {
    const unsigned count = isomt_context_workers(t->context);
    t->worker_count = count > t->worker_count ? count : t->worker_count;
    for (unsigned i = 0; i < count; i++) {
        isomt_worker latest, *sum = &t->workers[i];
        check(isomt_context_worker(t->context, &latest, i), NULL);
        *sum = (isomt_worker){latest.cpu, latest.pinned, sum->tasks + latest.tasks,
                              sum->busy_ms + latest.busy_ms, sum->wait_ms + latest.wait_ms};
    }
}

const operation *find_operation(const session *s, const char *name) {
    const char *names[MAX_OPERATIONS + 1] = {0};
    for (size_t i = 0; i < MAX_OPERATIONS && s->self->scheme->operations[i].name; i++)
        names[i] = s->self->scheme->operations[i].name;
    return &s->self->scheme->operations[find_name("operation", name, names)];
}

uint32_t degree_wanted(const session *s) {
    return parse_count("--degree", s->args.options[OPTION_DEGREE], 3, ISOMT_DEGREE_LIMIT - 1);
}

size_t runs_wanted(const session *s, size_t usual) {
    const char *runs = s->args.options[OPTION_RUNS];
    return runs ? parse_count("--runs", runs, 1, MAX_RUNS) : usual;
}

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double quantile(double *samples, size_t count, double fraction) {
    qsort(samples, count, sizeof *samples, compare_doubles);
    const double position = fraction * (double)(count - 1);
    const size_t below = (size_t)position, above = below + (below + 1 < count);
    return samples[below] + (position - (double)below) * (samples[above] - samples[below]);
}

/* The operation that --only names, or NULL. */
static const operation *only_operation(const session *s) {
    const char *only = s->args.options[OPTION_ONLY];
    const operation *op = only ? find_operation(s, only) : NULL;
    if (op && (op->use == BY_DEGREE) != (s->args.options[OPTION_DEGREE] != NULL))
        fail(EXIT_USAGE, "%s %s --degree", op->name, op->use == BY_DEGREE ? "needs" : "takes no");
    return op;
}

typedef json_t *measurement(trial *t, const operation *op, size_t runs);

/* An object with a member for each operation asked for. */
static json_t *measure_each(session *s, measurement *measure, size_t runs) {
    const operation *chosen = only_operation(s);
    json_t *results = json_object();
    trial *t = trial_create(s, s->context);
    for (const operation *op = s->self->scheme->operations; op->name; op++)
        if (chosen ? op == chosen : op->use == (s->args.options[OPTION_DEGREE] ? BY_DEGREE : USUAL))
            put(results, op->name, measure(t, op, runs));
    trial_destroy(t);
    return results;
}

/* A column for each of the results' members. */
static void print_table(const session *s, json_t *results, int decimals) {
    const char *name, *column;
    json_t *row = json_object_iter_value(json_object_iter(results)), *value;
    report_text(s, "%-16s", "operation");
    json_object_foreach(row, column, value) {
        report_text(s, "%12s", column);
    }
    json_object_foreach(results, name, row) {
        report_text(s, "\n%-16s", name);
        json_object_foreach(row, column, value) {
            report_text(s, "%12.*f", json_is_integer(value) ? 0 : decimals,
                        json_number_value(value));
        }
    }
    report_text(s, "\n");
}

static void finish_operations(const session *s, json_t *results) {
    json_t *body = json_object();
    if (s->args.options[OPTION_DEGREE])
        put(body, "degree", json_integer(degree_wanted(s)));
    put(body, "operations", results);
    report_finish(s, body);
}

static json_t *time_operation(trial *t, const operation *op, size_t runs) {
    double *ms = allocate(runs, sizeof *ms);
    for (size_t run = 0; run < runs; run++) {
        trial_run(t, op);
        ms[run] = t->ms / t->repeats;
        show_progress(op->name, run + 1, runs);
    }
    json_t *result = json_object();
    put(result, "runs", json_integer((json_int_t)runs));
    put(result, "median_ms", json_real(quantile(ms, runs, 0.5)));
    put(result, "min_ms", json_real(quantile(ms, runs, 0)));
    put(result, "p90_ms", json_real(quantile(ms, runs, 0.9)));
    free(ms);
    return result;
}

void command_bench(session *s) {
    session_context(s, true);
    const operation *only = only_operation(s);
    const size_t runs = runs_wanted(s, BENCH_RUNS);
    json_t *results = measure_each(s, time_operation, runs);
    report_heading(s);
    if (only && only->report) {
        trial *t = trial_create(s, s->context);
        only->report(t, json_object_get(results, only->name), runs);
        trial_destroy(t);
    } else {
        print_table(s, results, s->args.options[OPTION_DEGREE] ? 6 : 3);
    }
    finish_operations(s, results);
}

static json_t *count_operation(trial *t, const operation *op, size_t runs) {
    static const char *const names[] = {"mul", "sqr", "add", "inv", "legendre"};
    enum { KINDS = sizeof names / sizeof *names };
    uint64_t sums[KINDS] = {0};
    for (size_t run = 0; run < runs; run++) {
        trial_run(t, op);
        const isomt_counts *c = &t->counts;
        const uint64_t counts[KINDS] = {c->mul, c->sqr, c->add, c->inv, c->legendre};
        for (size_t i = 0; i < KINDS; i++)
            sums[i] += counts[i];
        show_progress(op->name, run + 1, runs);
    }
    json_t *result = json_object();
    put(result, "runs", json_integer((json_int_t)runs));
    for (size_t i = 0; i < KINDS; i++)
        put(result, names[i], json_real((double)sums[i] / (double)runs / t->repeats));
    return result;
}

void command_count(session *s) {
    /* Without --seed the runs still repeat, so that every machine prints the same means. */
    static const uint8_t usual_seed[] = {0};
    isomt_context *context = session_context(s, false);
    check(isomt_context_set_counting(context, 1), NULL);
    if (!s->seed)
        check(isomt_context_set_seed(context, usual_seed, sizeof usual_seed), NULL);
    json_t *results = measure_each(s, count_operation, runs_wanted(s, COUNT_RUNS));
    report_heading(s);
    print_table(s, results, 1);
    finish_operations(s, results);
}
