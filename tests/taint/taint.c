/* Runs key generation, key text and an action with every secret marked as uninitialised, so that
 * Valgrind or MemorySanitizer reports any branch or address that depends on one.
 *
 *     taint BACKEND KEYSPACE FORMULA THREADS [branch | address | digits]
 *
 * The last word plants a leak, to show that it would be caught. */
#include <stdio.h>
#include <stdlib.h>

#include "context.h"
#include "curve.h"

enum { SKIPPED = 77, SECRET_SIZE = 74, PUBLIC_SIZE = 64 };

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

/* OpenSSL is not instrumented, so the hash is left to Valgrind. */
#define DERIVE isomt_csidh_derive_raw
#define SHARED_SIZE PUBLIC_SIZE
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

#define DERIVE isomt_csidh_derive
#define SHARED_SIZE ISOMT_SHARED_KEY_SIZE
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
    field *F = e->F == &e->scalar ? &e->scalar : &e->lanes.single;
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
    static csidh_keyspace small = {"small", STYLE_OAYT, bounds, NULL};
    const isomt_keyspace *keyspace = &small;
    small.params = builtin_params[0];
    if (strcmp(name, small.name) != 0)
        check(isomt_keyspace_find(&keyspace, small.params, name));
    return keyspace;
}

/* Writes the key's line and reads it back, in UTF-8 and in UTF-16. */
static void through_text(uint8_t *secret, const char *keyspace, bool leak) {
    isomt_key_label label = {ISOMT_KEY_SECRET, "csidh-512", ""};
    char line[256], wide[512] = {0};
    snprintf(label.variant, sizeof label.variant, "%s", keyspace);
    const size_t length = isomt_key_line_size(&label, SECRET_SIZE);
    check(isomt_key_write(line, sizeof line, &label, secret, SECRET_SIZE));
    mark_secret(line + length - 1 - (size_t)2 * SECRET_SIZE, (size_t)2 * SECRET_SIZE);
    if (leak)
        find_line_end(line);
    line[length - 1] = '\n';
    for (size_t i = 0; i < length; i++)
        wide[2 * i] = line[i];
    check(isomt_key_read_label(&label, line, length));
    check(isomt_key_read(secret, SECRET_SIZE, line, length));
    check(isomt_key_read(secret, SECRET_SIZE, wide, 2 * length));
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

    const isomt_keyspace *keyspace = find_keyspace(argv[2]);
    isomt_context *context;
    check(isomt_context_create(&context, keyspace->params));
    check(isomt_context_set_formula(context, (isomt_formula)position(argv[3], formulas)));
    check(isomt_context_set_threads(context, (unsigned)strtoul(argv[4], NULL, 10)));
    check(isomt_context_set_random(context, secret_entropy, NULL));
    context->backend = (isomt_backend)(ISOMT_BACKEND_PORTABLE + which); /* past the CPU check */
    check(context_prepare(context));
    plant(context->e, leak);

    uint8_t secret[SECRET_SIZE], public_key[PUBLIC_SIZE] = {6}, shared[SHARED_SIZE];
    check(isomt_csidh_generate(context, secret, sizeof secret, keyspace));
    require(is_marked(secret) || !FOLLOWS_CARRIES, "the key is not tainted; use a checker");
    mark_secret(secret, sizeof secret);
    through_text(secret, argv[2], strcmp(leak, "digits") == 0);
    require(is_marked(secret), "the key lost its taint as text");
    mark_secret(secret, sizeof secret);
    /* Both calls run the same action, so one key space tries both and the others save the time. */
    if (keyspace == isomt_keyspace_at(keyspace->params, 0))
        check(isomt_csidh_public_key(context, public_key, sizeof public_key, keyspace, secret,
                                     sizeof secret));
    check(DERIVE(context, shared, sizeof shared, keyspace, secret, sizeof secret, public_key,
                 sizeof public_key));
    require(!is_marked(shared) && is_marked(secret), "only outputs are declassified");
    isomt_context_destroy(context);
    return EXIT_SUCCESS;
}
