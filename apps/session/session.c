#include "session.h"

#include <isomt/batch.h>
#include <isomt/lab.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "files.h"
#include "numbers.h"
#include "openmp_team.h"
#include "output_files.h"
#include "progress.h"
#include "set_choice.h"
#include "strategy_file.h"
#include "trace.h"
#include "tuning_file.h"

const char *const formula_names[] = {"hvelu", "tvelu", "svelu", NULL};
const char *const strategy_names[] = {"auto",  "optimal",       "parallel",  "multiplicative",
                                      "simba", "simba-optimal", "per-curve", NULL};
const char *const codomain_names[] = {"auto", "edwards", "montgomery", "two-torsion", NULL};
const char *const pinning_names[] = {"none", "compact", "spread", NULL};

/* The first name is the default. */
static size_t chosen(const session *s, option_id id, const char *what, const char *const *names) {
    return s->args.options[id] ? find_name(what, s->args.options[id], names) : 0;
}

static void choose_side(session *s) {
    static const char *const sides[] = {"a", "b", NULL};
    s->side = chosen(s, OPTION_SIDE, "side", sides) == 0 ? ISOMT_SIDE_A : ISOMT_SIDE_B;
}

static void choose_backend(session *s) {
    const char *names[MAX_NAMES + 1] = {isomt_backend_name(ISOMT_BACKEND_AUTO)};
    const char *usable[MAX_NAMES] = {0};
    for (size_t i = 0, count = 0; i + 1 < MAX_NAMES && isomt_backend_at(i); i++) {
        names[i + 1] = isomt_backend_name(isomt_backend_at(i));
        if (isomt_backend_available(isomt_backend_at(i)))
            usable[count++] = names[i + 1];
    }
    const size_t at = chosen(s, OPTION_BACKEND, "back end", names);
    s->backend = at == 0 ? ISOMT_BACKEND_AUTO : isomt_backend_at(at - 1);
    const command *c = s->args.command;
    if (!isomt_backend_available(s->backend) && !c->only_models && !s->args.options[OPTION_MODEL])
        fail(EXIT_USAGE, "back end \"%s\" needs %s, which this CPU lacks; choose %s%s", names[at],
             isomt_backend_needs(s->backend), alternatives(usable),
             c->options & WITH(MODEL) ? ", or add --model to model every row" : "");
}

static void choose_threads(session *s) {
    enum { HIGHEST_CPU = 65535 };
    const char *pin = s->args.options[OPTION_PIN];
    const char *threads = s->args.command->thread_list ? NULL : s->args.options[OPTION_THREADS];
    s->pinning = ISOMT_PIN_COMPACT;
    if (pin && isdigit((unsigned char)*pin))
        s->cpu_count = parse_ranges("--pin", pin, s->cpus, 0, HIGHEST_CPU);
    else if (pin)
        s->pinning = (isomt_pinning)find_name("pinning", pin, pinning_names);
    s->threads = threads ? parse_count("--threads", threads, 1, ISOMT_MAX_THREADS)
                         : (unsigned)s->cpu_count; /* none is ISOMT_THREADS_AUTO */
}

static void choose_methods(session *s) {
    const char *const *options = s->args.options;
    s->formula = (isomt_formula)chosen(s, OPTION_FORMULA, "formula", formula_names);
    s->strategy = (isomt_strategy)chosen(s, OPTION_STRATEGY, "strategy", strategy_names);
    s->codomain = (isomt_codomain)chosen(s, OPTION_CODOMAIN, "codomain method", codomain_names);
    if (s->codomain == ISOMT_CODOMAIN_MONTGOMERY && s->formula != ISOMT_FORMULA_TVELU)
        note_unused(&s->args, WITH(FORMULA), "with --codomain montgomery, which implies tvelu");
    if (options[OPTION_SIMBA_BATCHES])
        s->simba_batches =
            parse_count("--simba-batches", options[OPTION_SIMBA_BATCHES], 1, ISOMT_MAX_DEGREES);
    if (options[OPTION_SIMBA_MERGE])
        s->simba_merge_after =
            parse_count("--simba-merge-after", options[OPTION_SIMBA_MERGE], 1, ISOMT_MAX_EXPONENT);
    if ((s->simba_batches > 0 || s->simba_merge_after > 0) && s->strategy != ISOMT_STRATEGY_SIMBA &&
        s->strategy != ISOMT_STRATEGY_SIMBA_OPTIMAL)
        fail(EXIT_USAGE,
             "--simba-batches and --simba-merge-after need --strategy simba or simba-optimal");
    if (options[OPTION_WITH_TORSION] && options[OPTION_WITH_POINTS])
        fail(EXIT_USAGE, "a public key has one kind: give --with-torsion or --with-points");
    s->public_kind = options[OPTION_WITH_TORSION]  ? ISOMT_KEY_PUBLIC_2T
                     : options[OPTION_WITH_POINTS] ? ISOMT_KEY_PUBLIC_U
                                                   : ISOMT_KEY_PUBLIC;
}

/* Before any work is done, so that none is lost. */
static void check_outputs(session *s) {
    const char *path = s->args.options[OPTION_OUTPUT], *trace_path = s->args.options[OPTION_TRACE];
    const bool saves = path && strcmp(path, "-") != 0;
    if (saves)
        check_output_file(path, s->args.options[OPTION_FORCE] != NULL);
    else
        check_standard_output();
    if (!saves)
        note_unused(&s->args, WITH(FORCE), "unless --output names a file");
    if (trace_path)
        s->trace = trace_create(trace_path);
    if (saves && trace_path && is_same_output(path, trace_path))
        fail(EXIT_USAGE, "--output and --trace name one file, %s; give each its own", shown(path));
}

void session_begin(session *s) {
    const char *const *options = s->args.options;
    choose_side(s);
    choose_backend(s);
    choose_threads(s);
    choose_methods(s);
    if (options[OPTION_SEED])
        s->seed = parse_hex("--seed", options[OPTION_SEED], &s->seed_size);
    if (options[OPTION_TUNING])
        s->tuning = tuning_load(options[OPTION_TUNING]);
    if (options[OPTION_STRATEGY_FILE])
        s->own_tree = strategy_file_load(s);
    check_outputs(s);
    choose_set(s); /* last, as a file takes time to verify */
}

void session_end(session *s) {
    trace_finish(s->trace, s);
    isomt_context_destroy(s->context);
    isomt_params_destroy(s->loaded);
    json_decref(s->params_file);
    json_decref(s->tuning);
    json_decref(s->own_tree);
    free(s->seed);
}

static void apply_tuning(const session *s, isomt_context *context) {
    static bool warned;
    if (s->tuning && !tuning_apply(s->tuning, s->params, context) && !warned) {
        notice("the tuning file has no costs for %s at this width, so the built-in ones are used",
               backend_in(context));
        warned = true;
    }
}

isomt_context *session_baseline(const session *s) {
    isomt_context *context;
    check(isomt_context_create(&context, s->params), NULL);
    if (!s->one_request)
        lend_openmp(context);
    check(isomt_context_emulate_backend(context, s->backend), "--backend");
    apply_tuning(s, context);
    if (s->seed)
        check(isomt_context_set_seed(context, s->seed, s->seed_size), NULL);
    if (s->cpu_count > 0)
        check(isomt_context_set_cpus(context, s->cpus, s->cpu_count), "--pin");
    else
        check(isomt_context_set_pinning(context, s->pinning), NULL);
    return context;
}

isomt_context *session_context_for(const session *s, unsigned threads) {
    isomt_context *context = session_baseline(s);
    const isomt_backend for_one_thread = isomt_context_backend(context);
    check(isomt_context_set_formula(context, s->formula), NULL);
    check(isomt_context_set_strategy(context, s->strategy), NULL);
    check(isomt_context_set_simba(context, s->simba_batches, s->simba_merge_after), NULL);
    check(isomt_context_set_codomain(context, s->codomain), "--codomain two-torsion");
    check(isomt_key_size(s->params, s->public_kind) > 0 ? ISOMT_OK : ISOMT_ERROR_NOT_ON_SURFACE,
          "--with-torsion");
    if (s->own_tree && !s->args.unused[OPTION_STRATEGY_FILE])
        strategy_file_apply(s, context);
    check(isomt_context_set_dry_run(context, s->modelled), NULL);
    check(threads == ISOMT_THREADS_AUTO
              ? isomt_context_fit_threads(context, has_sides(s) ? NULL : s->keyspace, s->side)
              : isomt_context_set_threads(context, threads),
          NULL);
    check(isomt_context_start_threads(context), NULL); /* so that reports count the real team */
    if (isomt_context_backend(context) != for_one_thread)
        apply_tuning(s, context);
    return context;
}

isomt_context *session_context(session *s, bool with_team) {
    if (!s->context) {
        if (has_dctidh(s) && !s->args.options[OPTION_BOUND] && !s->args.options[OPTION_VARTIME])
            note_unused(&s->args, WITH(SIMBA_BATCHES) | WITH(SIMBA_MERGE),
                        "on dCTIDH, which has one round");
        s->context = session_context_for(s, with_team ? s->threads : 1);
        if (s->trace)
            check(isomt_context_set_observer(s->context, trace_add, s->trace), NULL);
    }
    return s->context;
}

void session_keep_backend(session *s, const isomt_context *of, bool for_batches) {
    s->backend = for_batches ? isomt_context_batch_backend(of) : isomt_context_backend(of);
    if (s->context && isomt_context_backend(s->context) != s->backend) {
        check(isomt_context_emulate_backend(s->context, s->backend), NULL);
        apply_tuning(s, s->context);
    }
}

static void count_round(void *unused, const isomt_graph *graph) {
    (void)unused;
    if (graph->step_count > 0)
        progress_count("round");
}

/* An observer slows calls, which only a large prime's are long enough to hide. */
isomt_context *session_context_with_progress(session *s, bool with_team) {
    isomt_context *context = session_context(s, with_team);
    if (progress_is_shown() && !s->trace && isomt_params_bits(s->params) > 1024)
        check(isomt_context_set_observer(context, count_round, NULL), NULL);
    return context;
}

unsigned usable_cpus(const session *s) {
    isomt_context *context;
    isomt_machine machine;
    check(isomt_context_create(&context, s->params), NULL);
    check(isomt_context_machine(context, &machine, NULL, 0), NULL);
    isomt_context_destroy(context);
    const unsigned most =
        machine.quota > 0 && machine.quota < ISOMT_MAX_THREADS ? machine.quota : ISOMT_MAX_THREADS;
    return machine.cpus < most ? machine.cpus : most;
}

unsigned usable_cores(const session *s) {
    isomt_context *context;
    unsigned cores;
    check(isomt_context_create(&context, s->params), NULL);
    check(isomt_context_set_dry_run(context, s->modelled || s->args.options[OPTION_MODEL]), NULL);
    check(isomt_batch_threads(context, &cores), NULL);
    isomt_context_destroy(context);
    return cores;
}
