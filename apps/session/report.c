#include "report.h"

#include <isomt/lab.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fail.h"
#include "provenance.h"

const char *keyspace_name(const session *s) {
    return s->keyspace ? isomt_keyspace_name(s->keyspace) : "scalars";
}

static bool has_generic_routines(const session *s) {
    return !isomt_backend_specialised(isomt_context_backend(s->context), s->params);
}

json_t *report_fields(const session *s) {
    json_t *report = json_object();
    put(report, "params", json_string(isomt_params_name(s->params)));
    put(report, "keyspace", json_string(keyspace_name(s)));
    put(report, "backend", json_string(backend_in(s->context)));
    put(report, "batch_backend",
        json_string(isomt_backend_name(isomt_context_batch_backend(s->context))));
    put(report, "routines", json_string(has_generic_routines(s) ? "generic" : "specialised"));
    put(report, "formula", json_string(formula_names[isomt_context_formula(s->context)]));
    put(report, "strategy", json_string(strategy_in(s)));
    put(report, "codomain", json_string(codomain_names[s->codomain]));
    put(report, "threads", json_integer(isomt_context_threads(s->context)));
    put(report, "cpu", text_json(cpu_name()));
    put(report, "cpu_model", text_json(cpu_model()));
    put(report, "compiler", json_string(isomt_compiler()));
    put(report, "version", json_string(isomt_version()));
    return report;
}

void report_finish(const session *s, json_t *body) {
    if (wants_json(s)) {
        json_t *report = report_fields(s);
        check(json_object_update(report, body) == 0 ? ISOMT_OK : ISOMT_ERROR_MEMORY, NULL);
        json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
        putchar('\n');
        json_decref(report);
    }
    json_decref(body);
}

void report_text(const session *s, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (wants_text(s))
        vprintf(format, values);
    va_end(values);
}

void report_heading(const session *s) {
    const unsigned threads = isomt_context_threads(s->context);
    report_text(s, "%s, key space %s; %s back end%s, %s, %s strategy; %u thread%s on %s (%s)\n\n",
                isomt_params_name(s->params), keyspace_name(s), backend_in(s->context),
                has_generic_routines(s) ? " (generic routines)" : "",
                formula_names[isomt_context_formula(s->context)], strategy_in(s), threads,
                threads == 1 ? "" : "s", cpu_name(), cpu_model());
}

void show_status(const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (isatty(STDERR_FILENO)) {
        fputc('\r', stderr);
        vfprintf(stderr, format, values);
        fputs("\033[K", stderr);
    }
    va_end(values);
}

void show_progress(const char *what, size_t done, size_t total) {
    if (done < total)
        show_status("%s: %zu of %zu", what, done, total);
    else
        show_status("%s", "");
}
