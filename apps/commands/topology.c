/* The topology command. */
#include <isomt/lab.h>

#include <stdlib.h>

#include "commands.h"
#include "fail.h"
#include "report.h"

static json_t *describe_cpus(const session *s, const isomt_cpu *cpus, unsigned count) {
    json_t *list = json_array();
    report_text(s, "\n    cpu   core  cache  package   node   kind\n");
    for (const isomt_cpu *c = cpus; c < cpus + count; c++) {
        report_text(s, " %6d %6d %6d %8d %6d %6d\n", c->cpu, c->core, c->cache, c->package, c->node,
                    c->kind);
        append(list, json_pack("{si si si si si si}", "cpu", c->cpu, "core", c->core, "cache",
                               c->cache, "package", c->package, "node", c->node, "kind", c->kind));
    }
    return list;
}

static json_t *describe_placement(const session *s, const int *cpus, unsigned threads) {
    json_t *list = json_array();
    report_text(s, "\nplacement of %u thread%s:%s", threads, threads == 1 ? "" : "s",
                cpus[0] < 0 ? " not pinned" : " CPU");
    for (unsigned i = 0; i < threads; i++) {
        if (cpus[i] >= 0)
            report_text(s, " %d", cpus[i]);
        append(list, cpus[i] >= 0 ? json_integer(cpus[i]) : json_null());
    }
    report_text(s, "\n");
    return list;
}

static json_t *describe_backends(const session *s) {
    json_t *list = json_array();
    report_text(s, "back ends:");
    isomt_backend b;
    for (size_t i = 0; (b = isomt_backend_at(i)); i++) {
        if (!isomt_backend_available(b))
            continue;
        report_text(s, " %s%s", isomt_backend_name(b),
                    b == isomt_context_backend(s->context) ? " (in use)" : "");
        append(list, json_string(isomt_backend_name(b)));
    }
    report_text(s, "\n");
    return list;
}

/* Why `auto` takes what it does. */
static json_t *describe_choice(const session *s, unsigned threads) {
    json_t *list = json_array();
    report_text(s,
                "\n`auto` takes the least modelled time for %s. As multiples of that:\n"
                "%-10s %10s %10s\n",
                isomt_params_name(s->params), "back end", "alone", "in a batch");
    isomt_backend b;
    for (size_t i = 0; (b = isomt_backend_at(i)); i++) {
        const bool runs = isomt_backend_available(b);
        const double alone = isomt_backend_estimate(b, s->params, threads);
        const double batched = isomt_backend_estimate(b, s->params, ISOMT_IN_A_BATCH);
        if (runs)
            report_text(s, "%-10s %10.2f %10.2f\n", isomt_backend_name(b), alone, batched);
        else
            report_text(s, "%-10s needs %s\n", isomt_backend_name(b), isomt_backend_needs(b));
        append(list,
               json_pack("{ss sb ss sf sf}", "backend", isomt_backend_name(b), "runs", runs,
                         "needs", isomt_backend_needs(b), "alone", alone, "in_a_batch", batched));
    }
    report_text(s, "\"Alone\" is one operation on %u thread%s.\n", threads,
                threads == 1 ? "" : "s");
    return list;
}

void command_topology(session *s) {
    s->modelled = getenv("HWLOC_SYNTHETIC") || getenv("HWLOC_XMLFILE");
    isomt_context *context = session_context(s, true);
    const unsigned threads = isomt_context_threads(context);
    isomt_machine machine;
    int placement[ISOMT_MAX_THREADS];
    check(isomt_context_machine(context, &machine, NULL, 0), NULL);
    const unsigned listed = machine.cpus;
    isomt_cpu *cpus = allocate(listed, sizeof *cpus);
    check(isomt_context_machine(context, &machine, cpus, listed), NULL);
    check(isomt_context_placement(context, placement, threads), NULL);

    report_text(s, "usable CPUs: %u\nphysical cores: %u\n", machine.cpus, machine.cores);
    if (machine.quota > 0)
        report_text(s, "CPU quota: %u\n", machine.quota);
    json_t *body = json_object();
    put(body, "cores", json_integer(machine.cores));
    put(body, "quota", machine.quota > 0 ? json_integer(machine.quota) : json_null());
    put(body, "cpus", describe_cpus(s, cpus, listed));
    put(body, "placement", describe_placement(s, placement, threads));
    put(body, "backends", describe_backends(s));
    put(body, "backend_choice", describe_choice(s, threads));
    report_finish(s, body);
    free(cpus);
}
