/* Runs key generation, key text and an action, or B-SIDH and B-SIKE, with every secret marked as
 * uninitialised, so that Valgrind or MemorySanitizer reports any branch or address that depends on
 * one.
 *
 *     taint BACKEND KEYSPACE|BSIDH-SET FORMULA THREADS [branch | address | digits | coding]
 *
 * The last word plants a leak, to show that it would be caught; "coding" runs seeds, foreign
 * formats and a batch instead. */
#include <stdio.h>
#include <stdlib.h>

#include <isomt/batch.h>
#include <isomt/formats.h>

#include "context.h"
#include "curve.h"

enum { SKIPPED = 77, SECRET_SIZE = 74, PUBLIC_SIZE = 64, MOST_BYTES = 256 };

#ifdef CT_MEMORY_SANITIZER

static void mark_secret(void *data, size_t size) {
    __msan_poison(data, size);
}

static bool is_marked(const uint8_t *byte) {
    return __msan_test_shadow(byte, 1) == 0;
}

static bool can_run(backend which) {
    return backend_runs_here(which);
}

/* OpenSSL is not instrumented, so what hashes is left to Valgrind. */
#define HASHES false
/* It tracks bits in place, so the high half of a product of small numbers looks clean. */
#define FOLLOWS_CARRIES false

#else

static void mark_secret(void *data, size_t size) {
    (void)VALGRIND_MAKE_MEM_UNDEFINED(data, size);
}

static bool is_marked(const uint8_t *byte) {
    uint8_t undefined_bits = 0;
    return VALGRIND_GET_VBITS(byte, &undefined_bits, 1) == 1 && undefined_bits != 0;
}

/* Valgrind runs ADX but hides it from CPUID. */
static bool can_run(backend which) {
    return backend_fits(which, builtin_params[0]->p, builtin_params[0]->limbs);
}

#define HASHES true
#define FOLLOWS_CARRIES true

#endif

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "taint: failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static void check(isomt_status status) {
    require(status == ISOMT_OK, isomt_strerror(status));
}

static int secret_entropy(void *state, uint8_t *buffer, size_t size) {
    int result = entropy_from_system(state, buffer, size);
    mark_secret(buffer, size);
    return result;
}

/* The leaks look at a product, so the checker has to follow the secret through the kernels. */
static field sound;
static volatile uint8_t sink[256];

static void xmul_that_branches(const field *F, point *const *P, size_t count, const curve *E,
                               const multiplier *const *primes, size_t n, arena scratch) {
    sound.xmul(F, P, count, E, primes, n, scratch);
    if (n > 0 && point_is_infinity(F, P[0]))
        sink[0] = 0;
}

static void xmul_that_looks_up(const field *F, point *const *P, size_t count, const curve *E,
                               const multiplier *const *primes, size_t n, arena scratch) {
    sound.xmul(F, P, count, E, primes, n, scratch);
    sink[n > 0 ? P[0][0] & 255 : 0] = 0;
}

__attribute__((noinline)) static void find_line_end(const volatile char *text) {
    while (*text++ != '\0')
        sink[0] = 0;
}

static void plant(engine *e, const char *leak) {
    field *F = e->F->degree == 2    ? &e->quadratic.single.table
               : e->F == &e->scalar ? &e->scalar
                                    : &e->lanes.single;
    sound = *F;
    if (strcmp(leak, "branch") == 0)
        F->xmul = xmul_that_branches;
    if (strcmp(leak, "address") == 0)
        F->xmul = xmul_that_looks_up;
}

static int position(const char *name, const char *const *names) {
    int i = 0;
    while (names[i] && strcmp(names[i], name) != 0)
        i++;
    require(names[i] != NULL, name);
    return i;
}

/* "small" is two rounds of a few degrees, for lanes in plain C, which are slow. */
static const isomt_keyspace *find_keyspace(const char *name) {
    static const uint8_t bounds[SECRET_SIZE] = {2, 1, 0, 1, [10] = 1, [30] = 2, [60] = 1, [73] = 1};
    static csidh_keyspace small = {"small", STYLE_OAYT, .bounds = bounds};
    const isomt_keyspace *keyspace = &small;
    small.params = builtin_params[0];
    if (strcmp(name, small.name) != 0)
        check(isomt_keyspace_find(&keyspace, small.params, name));
    return keyspace;
}

/* Writes the key's line and reads it back, in UTF-8 and in UTF-16. */
static void through_text(uint8_t *secret, size_t size, isomt_key_label label, bool leak) {
    char line[2 * MOST_BYTES + 64], wide[2 * sizeof line] = {0};
    const size_t length = isomt_key_line_size(&label, size);
    require(is_marked(secret) || !FOLLOWS_CARRIES, "the key is not tainted; use a checker");
    mark_secret(secret, size);
    check(isomt_key_write(line, sizeof line, &label, secret, size));
    mark_secret(line + length - 1 - 2 * size, 2 * size);
    if (leak)
        find_line_end(line);
    line[length - 1] = '\n';
    for (size_t i = 0; i < length; i++)
        wide[2 * i] = line[i];
    check(isomt_key_read_label(&label, line, length));
    check(isomt_key_read(secret, size, line, length));
    check(isomt_key_read(secret, size, wide, 2 * length));
    require(is_marked(secret), "the key lost its taint as text");
    mark_secret(secret, size);
}

/* Writes a secret in a foreign format and reads it back. Base64's padding stays public. */
static void through_format(uint8_t *secret, size_t size, isomt_key_type type) {
    uint8_t foreign[MOST_BYTES];
    char text[2 * MOST_BYTES + 1];
    const size_t foreign_size = isomt_format_size(&type),
                 length = isomt_format_text_size(&type) - 1;
    mark_secret(secret, size);
    check(isomt_format_export(foreign, foreign_size, &type, secret, size));
    check(isomt_format_write(text, sizeof text, &type, foreign, foreign_size));
    mark_secret(text, type.format == ISOMT_FORMAT_SIBC ? (8 * foreign_size + 5) / 6 : length);
    check(isomt_format_read(foreign, foreign_size, &type, text, length));
    check(isomt_format_import(secret, size, &type, foreign, foreign_size));
    require(is_marked(secret) || !FOLLOWS_CARRIES, "the key lost its taint in a format");
}

/* Seeds, foreign formats, the twist and a batch, for a CSIDH set. */
static void run_key_coding(isomt_context *context) {
    static const char *const spaces[] = {"dummy-free", "uniform", "ctidh", "mcr"}; /* by format */
    const isomt_params *params = context->params, *bsidh_set;
    uint8_t seed[ISOMT_MIN_SEED_SIZE] = {1}, secret[SECRET_SIZE] = {0}, keys[2][PUBLIC_SIZE];
    mark_secret(seed, sizeof seed);
    for (isomt_format format = ISOMT_FORMAT_ISOMT; format <= ISOMT_FORMAT_SIBC; format++) {
        const isomt_keyspace *keyspace = find_keyspace(spaces[format]);
        check(HASHES
                  ? isomt_csidh_secret_from_seed(secret, sizeof secret, keyspace, seed, sizeof seed)
                  : isomt_csidh_generate(context, secret, sizeof secret, keyspace));
        require(is_marked(secret) || !FOLLOWS_CARRIES, "the seed's key is not tainted");
        through_format(secret, sizeof secret,
                       (isomt_key_type){format, ISOMT_KEY_SECRET, params, .keyspace = keyspace});
        uint8_t shared[PUBLIC_SIZE] = {6};
        through_format(shared, sizeof shared,
                       (isomt_key_type){format, ISOMT_RAW_SHARED, .params = params});
    }
    uint8_t scalar[32] = {0}, small[SECRET_SIZE] = {1};
    check(isomt_params_find(&bsidh_set, "bsidh-p253"));
    if (HASHES)
        check(isomt_bsidh_secret_from_seed(scalar, sizeof scalar, bsidh_set, ISOMT_SIDE_A, seed,
                                           sizeof seed));
    through_format(
        scalar, sizeof scalar,
        (isomt_key_type){ISOMT_FORMAT_SIBC, ISOMT_KEY_SECRET, bsidh_set, .side = ISOMT_SIDE_A});

    isomt_curve *E;
    int32_t exponents[SECRET_SIZE] = {1};
    mark_secret(exponents, sizeof exponents);
    check(isomt_curve_create(&E, params));
    check(isomt_csidh_action(context, E, find_keyspace("small"), exponents, SECRET_SIZE, E));
    check(isomt_csidh_twist(E, E));
    isomt_curve_destroy(E);

    isomt_batch *batch;
    isomt_request requests[2];
    mark_secret(small, sizeof small);
    for (int i = 0; i < 2; i++)
        requests[i] = (isomt_request){ISOMT_OPERATION_PUBLIC_KEY,  params,
                                      find_keyspace("small"),      .secret = small,
                                      .secret_size = sizeof small, .output = keys[i],
                                      .output_size = PUBLIC_SIZE};
    check(isomt_batch_create(&batch, context));
    if (HASHES) {
        check(isomt_batch_run(batch, requests, 2));
        check(requests[1].status);
        require(!is_marked(keys[1]) && is_marked(small), "only outputs are declassified");
    }
    isomt_batch_destroy(batch);
}

static void run_csidh(isomt_context *context, const isomt_keyspace *keyspace, bool leak) {
    uint8_t secret[SECRET_SIZE], public_key[PUBLIC_SIZE] = {6}, shared[PUBLIC_SIZE];
    check(isomt_csidh_generate(context, secret, sizeof secret, keyspace));
    through_text(secret, sizeof secret, (isomt_key_label){ISOMT_KEY_SECRET, "set", "keys"}, leak);
    /* Both calls run the same action, so one key space tries both and the others save the time. */
    if (keyspace == isomt_keyspace_at(keyspace->params, 0))
        check(isomt_csidh_public_key(context, public_key, sizeof public_key, keyspace, secret,
                                     sizeof secret));
    check((HASHES ? isomt_csidh_derive : isomt_csidh_derive_raw)(
        context, shared, shared_size_for(keyspace->params, HASHES), keyspace, secret, sizeof secret,
        public_key, sizeof public_key));
    require(!is_marked(shared) && is_marked(secret), "only outputs are declassified");
}

static void run_bsidh(isomt_context *context) {
    const size_t size = isomt_key_size(context->params, ISOMT_KEY_SECRET);
    uint8_t secret[2][MOST_BYTES], public_key[2][MOST_BYTES], shared[MOST_BYTES];
    const isomt_side sides[] = {ISOMT_SIDE_A, ISOMT_SIDE_B};
    for (int i = 0; i < 2; i++) {
        check(isomt_bsidh_generate(context, secret[i], size, sides[i]));
        through_text(secret[i], size, (isomt_key_label){ISOMT_KEY_SECRET, "set", "a"}, false);
        check(isomt_bsidh_public_key(context, public_key[i], 6 * size, sides[i], secret[i], size));
    }
    for (int i = 0; i < 2; i++)
        check((HASHES ? isomt_bsidh_derive : isomt_bsidh_derive_raw)(
            context, shared, shared_size_for(context->params, HASHES), sides[i], secret[i], size,
            public_key[1 - i], 6 * size));
    require(!is_marked(shared) && is_marked(secret[1]), "only outputs are declassified");
}

/* A genuine ciphertext, a forged one, and one that fails validation. */
static void run_bsike(isomt_context *context) {
    const size_t secret_size = isomt_key_size(context->params, ISOMT_KEY_KEM_SECRET);
    const size_t public_size = isomt_key_size(context->params, ISOMT_KEY_KEM_PUBLIC);
    const size_t size = isomt_key_size(context->params, ISOMT_KEY_KEM_CIPHERTEXT);
    uint8_t secret[MOST_BYTES], public_key[MOST_BYTES], ciphertext[MOST_BYTES];
    uint8_t sent[ISOMT_BSIKE_KEY_SIZE], received[ISOMT_BSIKE_KEY_SIZE];
    check(isomt_bsike_generate(context, secret, secret_size, public_key, public_size));
    through_text(secret, secret_size, (isomt_key_label){ISOMT_KEY_KEM_SECRET, "set", ""}, false);
    check(isomt_bsike_public_key(context, public_key, public_size, secret, secret_size));
    check(isomt_bsike_encapsulate(context, sent, sizeof sent, ciphertext, size, public_key,
                                  public_size));
    for (int forged = 0; forged < 3; forged++) {
        check(isomt_bsike_decapsulate(context, received, sizeof received, secret, secret_size,
                                      ciphertext, size));
        require((memcmp(sent, received, sizeof sent) != 0) == (forged > 0),
                "only forgeries are rejected");
        ciphertext[forged == 0 ? size - 1 : 0] ^= 1;
    }
}

int main(int argc, char **argv) {
    static const char *const backends[] = {"portable", "adx", "ifma", "plain-lanes", NULL};
    static const char *const formulas[] = {"hvelu", "tvelu", "svelu", NULL};
    require(argc >= 5, "usage: taint BACKEND KEYSPACE FORMULA THREADS [LEAK]");
    const char *leak = argc > 5 ? argv[5] : "";
    const backend which = (backend)position(argv[1], backends);
    if (!can_run(which)) {
        printf("skipped: this CPU cannot run the %s back end\n", argv[1]);
        return SKIPPED;
    }

    const isomt_params *params;
    const isomt_keyspace *keyspace =
        isomt_params_find(&params, argv[2]) == ISOMT_OK ? NULL : find_keyspace(argv[2]);
    isomt_context *context;
    check(isomt_context_create(&context, keyspace ? keyspace->params : params));
    check(isomt_context_set_formula(context, (isomt_formula)position(argv[3], formulas)));
    check(isomt_context_set_threads(context, (unsigned)strtoul(argv[4], NULL, 10)));
    check(isomt_context_set_random(context, secret_entropy, NULL));
    context->backend = (isomt_backend)(ISOMT_BACKEND_PORTABLE + which); /* past the CPU check */
    check(context_prepare(context));
    plant(context->e, leak);

    if (strcmp(leak, "coding") == 0)
        run_key_coding(context);
    else if (keyspace)
        run_csidh(context, keyspace, strcmp(leak, "digits") == 0);
    else
        run_bsidh(context);
    if (!keyspace && HASHES)
        run_bsike(context);
    isomt_context_destroy(context);
    return EXIT_SUCCESS;
}
