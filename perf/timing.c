/* A timing test of the shared library, after Reparaz, Balasch and Verbauwhede's dudect: calls with
 * one extreme key and with random ones, in random order, compared by Welch's t. It exits 1 if |t|
 * passes 4.5 anywhere, or fails to for the variable-time action.
 *
 *     timing [SAMPLES [THREADS [BACKEND]]] */
#include <isomt/params.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

enum { DEGREES = 74, MOST_BYTES = 256, WARM_UP = 10 };
#define THRESHOLD 4.5

typedef enum extreme { LEAST, GREATEST } extreme;
typedef enum call { ACTION, ON_GIVEN_POINTS, IN_PUBLIC, BSIDH } call;

/* Failed kernels make an action's time vary by itself. On given points and with bounds of 1 it does
 * not, which shows far smaller leaks. */
static const struct subject {
    const char *title, *keyspace;
    call call;
    extreme key;
} subjects[] = {
    {"oayt, all 0", "oayt", ACTION, LEAST},
    {"oayt, all at the bound", "oayt", ACTION, GREATEST},
    {"mcr, all 0", "mcr", ACTION, LEAST},
    {"dummy-free, all at the bound", "dummy-free", ACTION, GREATEST},
    {"ctidh, all 0", "ctidh", ACTION, LEAST},
    {"ctidh, the largest degrees", "ctidh", ACTION, GREATEST},
    {"one fixed round, all 0", "once", ON_GIVEN_POINTS, LEAST},
    {"one fixed round, all 1", "once", ON_GIVEN_POINTS, GREATEST},
    {"dctidh, all 0", "dctidh", ON_GIVEN_POINTS, LEAST},
    {"B-SIDH, scalar 0", NULL, BSIDH, LEAST},
    {"B-SIDH, scalar all ones", NULL, BSIDH, GREATEST},
    {"variable time, all 1 (must leak)", "once", IN_PUBLIC, GREATEST},
};

typedef struct sample {
    double ms;
    bool fixed;
    uint8_t key[MOST_BYTES];
} sample;

static void check(isomt_status status) {
    if (status != ISOMT_OK) {
        fprintf(stderr, "timing: %s\n", isomt_strerror(status));
        exit(2);
    }
}

static double now_ms(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec * 1e3 + (double)t.tv_nsec / 1e6;
}

/* CSIDH-512, with the further key spaces "once" and "dctidh". */
static isomt_params *build_csidh(void) {
    const isomt_params *original;
    isomt_params *params;
    isomt_builder *builder;
    uint32_t degrees[DEGREES], ones[DEGREES];
    check(isomt_params_find(&original, "csidh-512"));
    for (size_t i = 0; i < DEGREES; i++)
        degrees[i] = isomt_params_degree(original, i), ones[i] = 1;
    check(isomt_builder_create(&builder, ISOMT_FAMILY_CSIDH));
    isomt_builder_set_name(builder, "csidh-512");
    isomt_builder_set_degrees(builder, degrees, DEGREES);
    isomt_builder_add_factor(builder, ISOMT_NUMBER_COFACTOR, &(uint8_t){2}, 1, 2);
    isomt_builder_add_keyspace(builder, "once", "oayt", ones, DEGREES);
    static const uint32_t sizes[] = {4, 10, 15, 20, 25}, bounds[] = {2, 5, 7, 9, 9};
    isomt_builder_add_dctidh(builder, "dctidh", sizes, bounds, sizeof sizes / sizeof *sizes, 0);
    check(isomt_builder_finish(builder, &params));
    isomt_builder_destroy(builder);
    return params;
}

static void write_extreme(uint8_t *key, extreme which, const isomt_params *params,
                          const isomt_keyspace *keyspace) {
    memset(key, 0, MOST_BYTES);
    if (which == LEAST)
        return;
    if (!keyspace) {
        memset(key, 0xff, (size_t)isomt_bsidh_key_bits(params, ISOMT_SIDE_A) / 8);
        return;
    }
    for (size_t batch = 0, end = 0; end < DEGREES; batch++) {
        end +=
            isomt_keyspace_batch_count(keyspace) ? isomt_keyspace_batch_size(keyspace, batch) : 1;
        key[end - 1] = (uint8_t)isomt_keyspace_bound(keyspace, end - 1);
    }
}

/* All keys are made before any is timed, so that making them disturbs neither class. */
static void measure(sample *samples, size_t count, const struct subject *subject,
                    isomt_context *context, const isomt_params *params) {
    const size_t size = isomt_key_size(params, ISOMT_KEY_SECRET);
    const isomt_keyspace *keyspace = NULL;
    isomt_curve *from = NULL, *to = NULL;
    uint8_t bytes[MOST_BYTES] = {6};
    if (subject->keyspace) {
        check(isomt_keyspace_find(&keyspace, params, subject->keyspace));
        check(isomt_curve_create(&from, params));
        check(isomt_curve_create(&to, params));
        check(isomt_csidh_validate(context, from, bytes, 64));
    }
    if (subject->call == ON_GIVEN_POINTS) {
        check(isomt_csidh_encode_for(context, keyspace, ISOMT_KEY_PUBLIC_U, bytes, 128, from));
        check(isomt_csidh_validate_for(context, from, keyspace, ISOMT_KEY_PUBLIC_U, bytes, 128));
    }
    for (sample *s = samples; s < samples + count; s++) {
        check(getrandom(bytes, 1, 0) == 1 ? ISOMT_OK : ISOMT_ERROR_RANDOM_FAILED);
        check(keyspace ? isomt_csidh_generate(context, s->key, size, keyspace)
                       : isomt_bsidh_generate(context, s->key, size, ISOMT_SIDE_A));
        s->fixed = bytes[0] & 1;
        if (s->fixed)
            write_extreme(s->key, subject->key, params, keyspace);
    }
    for (sample *s = samples; s < samples + count; s++) {
        int32_t exponents[DEGREES];
        for (size_t i = 0; i < DEGREES; i++)
            exponents[i] = (s->key[i] ^ 0x80) - 0x80;
        const double start = now_ms();
        check(subject->call == BSIDH
                  ? isomt_bsidh_public_key(context, bytes, 6 * size, ISOMT_SIDE_A, s->key, size)
              : subject->call == IN_PUBLIC
                  ? isomt_csidh_action_vartime(context, to, exponents, DEGREES, from)
                  : isomt_csidh_action(context, to, keyspace, exponents, DEGREES, from));
        s->ms = now_ms() - start;
    }
    isomt_curve_destroy(from);
    isomt_curve_destroy(to);
}

typedef struct comparison {
    double t, error_ms; /* the second is the standard error of the difference */
} comparison;

static comparison welch(const sample *samples, size_t count) {
    double n[2] = {0}, mean[2] = {0}, squares[2] = {0};
    for (const sample *s = samples; s < samples + count; s++) {
        const double before = s->ms - mean[s->fixed];
        mean[s->fixed] += before / ++n[s->fixed];
        squares[s->fixed] += before * (s->ms - mean[s->fixed]);
    }
    if (n[0] < 2 || n[1] < 2)
        return (comparison){0, INFINITY};
    const double error = sqrt(squares[0] / (n[0] - 1) / n[0] + squares[1] / (n[1] - 1) / n[1]);
    return (comparison){fabs(mean[1] - mean[0]) / error, error};
}

static int by_time(const void *a, const void *b) {
    const double x = ((const sample *)a)->ms, y = ((const sample *)b)->ms;
    return (x > y) - (x < y);
}

/* Interruptions only ever add time, so the quickest shares are compared too. */
static bool leaks(sample *samples, size_t count, const char *title) {
    static const size_t percents[] = {100, 95, 90, 75, 50};
    double t = 0;
    qsort(samples, count, sizeof *samples, by_time);
    for (size_t i = 0; i < sizeof percents / sizeof *percents; i++)
        t = fmax(t, welch(samples, count * percents[i] / 100).t);
    const double median = samples[count / 2].ms;
    printf("%-34s%10.3f%8.2f%12.2f%%%s\n", title, median, t,
           100 * THRESHOLD * welch(samples, count * 9 / 10).error_ms / median,
           t > THRESHOLD ? "  leaks" : "");
    fflush(stdout);
    return t > THRESHOLD;
}

int main(int argc, char **argv) {
    const size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000;
    const unsigned threads = argc > 2 ? (unsigned)strtoul(argv[2], NULL, 10) : 1;
    isomt_backend backend = ISOMT_BACKEND_AUTO;
    for (size_t i = 0; argc > 3 && strcmp(argv[3], isomt_backend_name(backend)) != 0; i++) {
        backend = isomt_backend_at(i);
        check(backend ? ISOMT_OK : ISOMT_ERROR_ARGUMENT);
    }
    check(count > 0 ? ISOMT_OK : ISOMT_ERROR_ARGUMENT);
    const size_t warm_up = count < 2 * (size_t)WARM_UP ? count / 2 : WARM_UP;
    sample *samples = calloc(warm_up + count, sizeof *samples);
    check(samples ? ISOMT_OK : ISOMT_ERROR_MEMORY);
    isomt_params *csidh = build_csidh();
    const isomt_params *bsidh;
    check(isomt_params_find(&bsidh, "bsidh-p253"));

    bool sound = true;
    printf("%-34s%10s%8s%13s\n", "against random keys", "median_ms", "|t|", "would show");
    for (const struct subject *s = subjects; s < subjects + sizeof subjects / sizeof *s; s++) {
        const isomt_params *params = s->keyspace ? csidh : bsidh;
        isomt_context *context;
        check(isomt_context_create(&context, params));
        check(isomt_context_set_backend(context, backend));
        check(isomt_context_set_threads(context, threads));
        measure(samples, warm_up + count, s, context, params);
        sound &= leaks(samples + warm_up, count, s->title) == (s->call == IN_PUBLIC);
        isomt_context_destroy(context);
    }
    isomt_params_destroy(csidh);
    free(samples);
    return !sound;
}
