/* Runs operations with every secret, and all randomness, marked as uninitialised, so that Valgrind
 * or MemorySanitizer reports any branch or address that depends on one.
 *
 *     taint BACKEND GROUP...      the cases of those groups
 *     taint BACKEND LEAK          branch, address, worker, scalar or digits: plants that leak */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "csidh_curves.h"
#include "curve.h"
#include "operations.h"

#ifdef CT_MEMORY_SANITIZER

static void mark_secret(void *data, size_t size) {
    __msan_poison(data, size);
}

static bool is_marked(const void *byte) {
    return __msan_test_shadow(byte, 1) == 0;
}

static bool can_run(const backend *which) {
    return backend_runs_here(which);
}

/* OpenSSL and the OpenMP runtime are not instrumented. So what hashes is left to Valgrind, and a
 * team's plans are run on one thread. */
#define SEES_LIBRARIES false
/* It tracks bits in place, so the high half of a product of small numbers looks clean. */
#define FOLLOWS_CARRIES false

/* These keep the library's questions to its host's OpenMP away from that runtime. */
int omp_get_proc_bind(void), omp_get_active_level(void);

int omp_get_proc_bind(void) {
    return 0;
}

int omp_get_active_level(void) {
    return 0;
}

#else

static void mark_secret(void *data, size_t size) {
    (void)VALGRIND_MAKE_MEM_UNDEFINED(data, size);
}

static bool is_marked(const void *byte) {
    uint8_t undefined_bits = 0;
    return VALGRIND_GET_VBITS(byte, &undefined_bits, 1) == 1 && undefined_bits != 0;
}

/* Valgrind runs ADX but hides it from CPUID. */
static bool can_run(const backend *which) {
#ifdef __x86_64__
    if (which && which == backend_named("adx"))
        return true;
#endif
    return backend_runs_here(which);
}

#define SEES_LIBRARIES true
#define FOLLOWS_CARRIES true

#endif

#define PARALLEL .strategy = ISOMT_STRATEGY_PARALLEL
#define TVELU .formula = ISOMT_FORMULA_TVELU
#define SVELU .formula = ISOMT_FORMULA_SVELU
#define SURFACE "csidh-510-surface", "few-oayt"
#define CODING                                                                                     \
    " generate from_seed write_line read_line read_wide_line read_label write_foreign "            \
    "read_foreign export import export_shared twist sort_words hash_as_dh write_pem read_pem "

static const struct taint_case {
    const char *group;
    setup how;
    const char *operations; /* NULL for all that handle a secret */
} cases[] = {
    {"calls", {"mid", "few-oayt", .threads = 1}, NULL},
    {"calls", {"mid", "few-ctidh", 2, PARALLEL}, " generate derive_u action many batch "},
    {"calls", {"toy-bsidh", .threads = 1}, NULL},

    {"coding", {"csidh-512", "uniform", .threads = 1}, CODING},
    {"coding", {"csidh-512", "ctidh", .threads = 1}, CODING},
    {"coding", {"csidh-512", "mcr", .threads = 1}, CODING},
    {"coding", {"csidh-512", "dummy-free", .threads = 1}, CODING},
    {"coding", {"bsidh-p253", .threads = 1}, CODING},

    {"styles", {"csidh-512", "few-oayt", .threads = 1}, " action "},
    {"styles", {"csidh-512", "few-mcr", 2, SVELU, PARALLEL}, " action "},
    {"styles", {"csidh-512", "few-dummy-free", 8, TVELU, PARALLEL}, " action "},
    {"styles", {"csidh-512", "few-ctidh", 2, PARALLEL}, " action "},
    {"styles", {"mid", "few-mcr", 1, TVELU}, " action "},
    {"styles", {"mid", "few-dummy-free", 1, SVELU}, " action "},
    {"styles", {"mid", "few-ctidh", 1, SVELU}, " action "},
    {"styles", {"mid", "few-ctidh", 3, TVELU, PARALLEL}, " action "},

    {"variants", {SURFACE, 1, .codomain = ISOMT_CODOMAIN_TWO_TORSION}, " public_2t derive_2t "},
    {"variants", {SURFACE, 2, PARALLEL, .codomain = ISOMT_CODOMAIN_TWO_TORSION}, " action "},
    {"variants", {SURFACE, 1, .codomain = ISOMT_CODOMAIN_MONTGOMERY}, " public_2t "},
    {"variants", {SURFACE, 1, .codomain = ISOMT_CODOMAIN_EDWARDS}, " action "},
    {"variants", {"mid", "few-ctidh", 1, .codomain = ISOMT_CODOMAIN_MONTGOMERY}, " action "},
    {"variants", {"mid", "few-mcr", 1, .strategy = ISOMT_STRATEGY_SIMBA}, " action "},
    {"variants", {"mid", "few-oayt", 2, .strategy = ISOMT_STRATEGY_SIMBA_OPTIMAL}, " action "},
    {"variants", {"mid", "few-oayt", 3, .strategy = ISOMT_STRATEGY_PER_CURVE}, " action "},
    {"variants", {"mid", "few-ctidh", 1, .strategy = ISOMT_STRATEGY_MULTIPLICATIVE}, " action "},
    {"variants", {"toy-bsidh", .threads = 6, SVELU, PARALLEL}, " public_key derive_raw "},
    {"variants", {"toy-bsidh", .threads = 2, TVELU, PARALLEL}, " public_key_b decaps "},
    {"variants", {"odd-bsidh", .threads = 1}, " public_key derive encaps decaps "},
    {"variants", {"odd-bsidh", .threads = 3, PARALLEL}, " public_key derive "},

    /* A second action on a secret curve must not search it for points. */
    {"dctidh",
     {"mid", "few-dctidh", .threads = 1},
     " generate from_seed public_u derive_u action many chain batch "},
    {"dctidh", {"mid", "few-dctidh", 8, SVELU, PARALLEL}, " action "},
    {"dctidh", {"mid", "few-dctidh-dummy-free", 1, TVELU}, " generate from_seed action chain "},
    {"dctidh", {"csidh-512", "few-dctidh-dummy-free", 3, PARALLEL}, " action "},
    {"dctidh",
     {"mid", "few-dctidh-dummy-free", 1, .codomain = ISOMT_CODOMAIN_MONTGOMERY},
     " action "},
    {"dctidh", {"dcsidh-2047-l194", "dctidh", .threads = 1}, " generate from_seed "},
    {"dctidh_real", {"dcsidh-2047-l194", "dctidh", 2, PARALLEL}, " public_key "},
    {"dctidh_real", {"dcsidh-2047-l205", "dctidh-dummy-free", .threads = 1}, " public_key "},

    /* For lanes in plain C, which are very slow under Valgrind. The two at 512 bits take the
       4x2-way layout. */
    {"brief", {"toy", "few-oayt", 2, PARALLEL}, " action "},
    {"brief", {"toy", "few-ctidh", 1, SVELU}, " action "},
    {"two_points", {"csidh-512", "few-dummy-free", .threads = 1}, " action "},
    {"one_point", {"csidh-512", "few-ctidh", .threads = 1}, " action "},
    {"quadratic", {"toy-bsidh", .threads = 1}, " public_key "},

    /* With lanes, many actions on one thread run as a SIMD batch. */
    {"simd_batch", {"toy", "few-ctidh", .threads = 1}, " simd_batch "},
    {"simd_batch", {"toy", "few-dummy-free", 1, SVELU}, " simd_batch "},
    {"simd_batch", {"toy", "few-dctidh-dummy-free", .threads = 1}, " simd_batch "},
    {"simd_batch_real", {"csidh-512", "few-dctidh", .threads = 1}, " simd_batch "},
    {"simd_batch_real", {"csidh-512", "ctidh", .threads = 1}, " simd_batch "},
    {"simd_batch_real", {"csidh-512", "few-oayt", 1, TVELU}, " simd_batch "},
    {"simd_batch_real", {"csidh-1024", "few-mcr", .threads = 1}, " simd_batch "},
    {"simd_batch_widest", {"csidh-2048", "few-ctidh", .threads = 1}, " simd_batch "},

    /* Without lanes, so many workers multiply by secret products with ladders. */
    {"ladders", {"csidh-512", "ctidh-once", 6, PARALLEL}, " action "},

    /* Plans for large teams have tasks and cuts of their own. */
    {"teams", {"csidh-512", "ctidh-once", 8, PARALLEL}, " action "},
    {"teams", {"csidh-512", "ctidh-once", 64, PARALLEL}, " action "},
    {"teams", {"csidh-512", "few-oayt", 64, PARALLEL}, " action "},
    {"teams", {"bsidh-p253", .threads = 8, PARALLEL}, " public_key "},
    {"teams", {"bsidh-p253", .threads = 64, PARALLEL}, " public_key "},
    {"emulated", {"mid", "few-ctidh", 8, PARALLEL}, " action "},
    {"emulated", {"toy", "few-ctidh", .threads = 1}, " simd_batch "},
    {"emulated", {"toy-bsidh", .threads = 64, PARALLEL}, " public_key "},

    /* Each has routines of its own. */
    {"widths", {"sidh-p434", .threads = 1}, " public_key "},
    {"widths", {"sike-p434", .threads = 1}, " kem_generate decaps "},
    {"widths", {"sidh-p610", .threads = 1}, " public_key_b "},
    {"widths", {"csidh-1024", "few-oayt", .threads = 1}, " action "},
    {"widest", {"csidh-2048", "few-ctidh", 1, SVELU}, " action "},
    {"widest", {"csidh-4096", "few-mcr", .threads = 1}, " action "},
    {"widest", {"secsidh-4095", "few-ctidh", .threads = 1}, " action "},

    {"real", {"csidh-512", "oayt", .threads = 1}, " derive_raw "},
    {"real", {"csidh-512", "ctidh", 2, PARALLEL}, " derive_raw "},
    {"real", {"bsidh-p253", .threads = 1}, " public_key derive_raw "},
    {"real", {"bsidh-p257", .threads = 2, PARALLEL}, " public_key_b decaps "},
};

static int secret_entropy(void *state, uint8_t *buffer, size_t size) {
    fill_from_state(state, buffer, size);
    mark_secret(buffer, size);
    return 0;
}

static scene *open_tainted(const setup *how, const backend *which) {
    setup alone = *how;
    alone.threads = 1;
    scene *s = scene_open(&alone, which);
    check(isomt_context_set_threads(s->context, how->threads));
    check(isomt_context_set_dry_run(s->context, !SEES_LIBRARIES));
    check(isomt_context_set_random(s->context, secret_entropy, &s->random));
    return s;
}

static void mark_scene(scene *s) {
    mark_secret(&s->secret, sizeof s->secret);
    for (size_t at = s->digits.from; at < s->digits.to; at += s->digits.step)
        mark_secret(s->text + at, 1);
}

static void run_tainted(const operation *op, scene *s) {
    operation_prepare(op, s, 1);
    mark_scene(s);
    require(is_marked(s->secret.key), "nothing is tainted; use a checker");
    check(op->call(s));
    require(is_marked(s->secret.key) && is_marked(s->secret.kem), "an input is declassified");
    bool kept = s->result_count > 0 && is_marked(s->results[0]->A);
    for (size_t i = 0; i < s->output_size; i++)
        kept |= is_marked(s->output + i);
    if (op->traits & KEEPS || s->result_count > 0)
        require(kept || !FOLLOWS_CARRIES, "the checker lost the secret");
    else
        require(!kept, "an output is not declassified");
}

static void count_ladders(void *count, const isomt_graph *graph) {
    for (size_t i = 0; i < graph->task_count; i++)
        *(size_t *)count += strcmp(graph->tasks[i].detail, "doublings") == 0;
}

/* isomt_csidh_action_many without its hashing, which MemorySanitizer cannot follow. */
static isomt_status act_as_simd_batch(scene *s) {
    static limb results[RESULTS * MAX_LIMBS];
    csidh_request requests[RESULTS];
    check(give_points(s->context, s->curve, s->keyspace));
    for (size_t i = 0; i < RESULTS; i++)
        requests[i] =
            (csidh_request){.keyspace = s->keyspace,
                            .exponents = s->secret.exponents + i * s->secret_size,
                            .A = s->curve->A,
                            .u = has_points(s->curve, s->keyspace) ? EXTRA_OF(s->curve) : NULL,
                            .random = s->context->random};
    check(context_prepare_team(s->context));
    csidh *group = s->context->group;
    const engine_status status = csidh_act_many(group, results, requests, RESULTS);
    const engine *solo =
        group->e->solos[0][true] ? group->e->solos[0][true] : group->e->solos[1][true];
    require(solo && solo->F->instances > 1, "no SIMD batch ran");
    memcpy(s->results[0]->A, results + (RESULTS - 1) * s->params->limbs, plain_size(s->params));
    s->result_count = 1;
    return status_of_engine(status);
}

static void run_case(const struct taint_case *c, const backend *which) {
    scene *s = open_tainted(&c->how, which);
    if (strcmp(c->group, "emulated") == 0) { /* as if the CPU lacked the back end */
        s->context->emulated = true;
        context_drop_engine(s->context);
    }
    if (c->operations && strcmp(c->operations, " simd_batch ") == 0) {
        run_tainted(&(operation){"simd_batch", SECRET, act_as_simd_batch, NULL}, s);
        scene_close(s);
        return;
    }
    if (strcmp(c->group, "one_point") == 0) { /* only some CPUs prefer DACs for one point */
        s->context->costs = backend_costs(which, s->params);
        s->context->costs.xmul[0] = XMUL_BY_DACS;
        s->context->tuned = s->context->arithmetic;
        context_drop_engine(s->context);
    }
    const bool needs_ladders = strcmp(c->group, "ladders") == 0 && !backend_has_lanes(which);
    size_t ladders = 0;
    check(isomt_context_set_observer(s->context, needs_ladders ? count_ladders : NULL, &ladders));
    FOR_EACH_OPERATION(op, s, SECRET, c->operations) {
        if (SEES_LIBRARIES || !(op->traits & HASHES))
            run_tainted(op, s);
    }
    require(ladders > 0 || !needs_ladders, "the plans have no ladders");
    scene_close(s);
}

/* ---- Planted leaks. They look at a product, so the checker has to follow the secret through the
 * arithmetic. ---- */

static curve_routines sound, leaky;
static thread_handle main_thread;
static volatile uint8_t sink[256];

typedef void point_leak(const field *F, const point *P);
static point_leak *planted;

__attribute__((noinline)) static void xmul_that_branches(const field *F, const point *P) {
    if (holds_var(point_is_infinity(F, P)))
        sink[0] = 0;
}

static void xmul_that_branches_on_workers(const field *F, const point *P) {
    if (thread_is_current(main_thread))
        sched_yield();
    else
        xmul_that_branches(F, P);
}

static void xmul_that_looks_up(const field *F, const point *P) {
    (void)F;
    sink[P->X.first & 255] = 0;
}

/* A back end multiplies one point by either of these. */
static void leaky_dacs(const field *F, point *const *P, const curve *E, factor_list factors,
                       arena scratch) {
    sound.dacs[0](F, P, E, factors, scratch);
    planted(F, *P);
}

static void leaky_ladder(const field *F, point *const *P, size_t count, const curve *E, scalar k,
                         arena scratch) {
    sound.ladder(F, P, count, E, k, scratch);
    planted(F, *P);
}

__attribute__((noinline)) static isomt_status find_line_end(scene *s) {
    for (const volatile char *text = s->text; *text != '\n'; text++)
        sink[0] = 0;
    return ISOMT_OK;
}

static void run_planted(const char *leak, const backend *which) {
    const bool of_bsidh = strcmp(leak, "scalar") == 0, worker = strcmp(leak, "worker") == 0;
    const setup how = {of_bsidh ? "toy-bsidh" : "mid", of_bsidh ? NULL : "oayt", 1U + worker,
                       PARALLEL};
    scene *s = open_tainted(&how, which);
    operation op = *operation_named(s, "public_key");
    check(context_prepare(s->context));
    field *F = (field *)s->context->e->F;
    main_thread = thread_current();
    sound = leaky = *F->curve;
    leaky.dacs[0] = leaky_dacs, leaky.ladder = leaky_ladder;
    if (strcmp(leak, "digits") == 0) {
        op = *operation_named(s, "read_line");
        op.call = find_line_end;
    } else if (strcmp(leak, "address") == 0) {
        F->curve = &leaky, planted = xmul_that_looks_up;
    } else {
        require(of_bsidh || worker || strcmp(leak, "branch") == 0, "no such group or leak");
        F->curve = &leaky, planted = worker ? xmul_that_branches_on_workers : xmul_that_branches;
    }
    run_tainted(&op, s);
    failed("the planted leak was missed");
}

int main(int argc, char **argv) {
    require(argc >= 3, "usage: taint BACKEND GROUP... | LEAK");
    const backend *which = backend_named(argv[1]);
    if (!can_run(which)) {
        printf("skipped: this build or CPU cannot run the %s back end\n", argv[1]);
        return SKIPPED;
    }
    for (int word = 2; word < argc; word++) {
        bool is_group = false;
        for (const struct taint_case *c = cases; c < cases + COUNT_OF(cases); c++) {
            if (strcmp(c->group, argv[word]) == 0) {
                run_case(c, which);
                is_group = true;
            }
        }
        if (!is_group)
            run_planted(argv[word], which);
    }
    return EXIT_SUCCESS;
}
