/* isomt: constant-time CSIDH on one core or many. B-SIDH, which is broken, is in bsidh.h. Batches
 * of requests are in batch.h, other programs' keys in formats.h, and users' sets in params.h.
 *
 * CSIDH-512's quantum security is disputed, and this library has not been audited.
 *
 * A call that can fail returns a status, and on failure its outputs are zero. Inputs never change,
 * though an output may be the same buffer as an input. Buffers have any alignment, sizes are exact,
 * and integers are little-endian. The library neither prints nor exits.
 *
 * The curve A is y^2 = x^3 + A x^2 + x. A set is "on the surface" if its curves have all their
 * points of order 2 over Fp. A team is the threads that work on one call, and each is a worker. */
#ifndef ISOMT_H
#define ISOMT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* ---- Statuses. Their numbers never change. ---- */

typedef enum isomt_status {
    ISOMT_OK = 0,

    ISOMT_ERROR_ARGUMENT = 1,
    ISOMT_ERROR_MEMORY = 2,
    ISOMT_ERROR_RANDOM_FAILED = 3,
    ISOMT_ERROR_RANDOM_STUCK = 4,
    ISOMT_ERROR_TOPOLOGY = 5,
    ISOMT_ERROR_HASH = 6,
    ISOMT_ERROR_CANCELLED = 7,
    ISOMT_ERROR_NO_SHAKE256 = 8,
    ISOMT_ERROR_NO_PINNING = 9,

    ISOMT_ERROR_UNKNOWN_PARAMS = 10,
    ISOMT_ERROR_UNKNOWN_KEYSPACE = 11,
    ISOMT_ERROR_OTHER_PARAMS = 12,
    ISOMT_ERROR_BACKEND_CPU = 13,
    ISOMT_ERROR_BACKEND_WIDTH = 14,
    ISOMT_ERROR_CPU_UNUSABLE = 15,
    ISOMT_ERROR_OTHER_FAMILY = 16,
    ISOMT_ERROR_BAD_PARAMS = 17,
    ISOMT_ERROR_NOT_ON_SURFACE = 18,
    ISOMT_ERROR_TOO_MANY_BITS = 19,

    ISOMT_ERROR_LENGTH = 20,
    ISOMT_ERROR_KEY_MISSING = 21,
    ISOMT_ERROR_KEY_LABEL = 22,
    ISOMT_ERROR_KEY_KIND = 23,
    ISOMT_ERROR_KEY_DIGIT = 24,
    ISOMT_ERROR_KEY_EXTRA = 25,
    ISOMT_ERROR_KEY_TOO_LARGE = 26,
    ISOMT_ERROR_OUTSIDE_KEYSPACE = 27,
    ISOMT_ERROR_SCALAR_RANGE = 28,
    ISOMT_ERROR_KEY_MISMATCH = 29,

    ISOMT_ERROR_NOT_REDUCED = 30,
    ISOMT_ERROR_SINGULAR = 31,
    ISOMT_ERROR_ORDINARY = 32,
    ISOMT_ERROR_WRONG_ORBIT = 33,
    ISOMT_ERROR_START_CURVE = 34,
    ISOMT_ERROR_UNDECIDED = 35,
    ISOMT_ERROR_EMPTY_CURVE = 36,
    ISOMT_ERROR_NOT_A_ROOT = 37,
    ISOMT_ERROR_OTHER_ROOT = 38,
    ISOMT_ERROR_POINTS_ORDER = 39,

    ISOMT_ERROR_DEGREE = 40,
    ISOMT_ERROR_KERNEL_ORDER = 41,
    ISOMT_ERROR_KERNEL_ORIGIN = 42,
    ISOMT_ERROR_EXPONENT_RANGE = 43,
    ISOMT_ERROR_TREE = 44,
    ISOMT_ERROR_NO_CLASS_GROUP = 45,

    ISOMT_ERROR_BASIS_ZERO = 50,
    ISOMT_ERROR_BASIS_REPEATED = 51,
    ISOMT_ERROR_BASIS_TORSION = 52,
    ISOMT_ERROR_BASIS_SHORT_ORDER = 53,
    ISOMT_ERROR_BASIS_DEPENDENT = 54,
    ISOMT_ERROR_BASIS_ORIGIN = 55,
    ISOMT_ERROR_OTHER_SIDE = 56,

    ISOMT_ERROR_NO_TWIST = 70,
    ISOMT_ERROR_SEED_SHORT = 71,
    ISOMT_ERROR_NOT_IN_FORMAT = 72,
    ISOMT_ERROR_KEY_BASE64 = 73,
    ISOMT_ERROR_LONG_SEED = 74,

    ISOMT_ERROR_PEM_LABEL = 90,
    ISOMT_ERROR_PEM_END = 91,
    ISOMT_ERROR_PEM_SIZE = 92
} isomt_status;

/* A phrase that names the cause. Never NULL. */
const char *isomt_strerror(isomt_status status);

const char *isomt_version(void);
const char *isomt_compiler(void); /* that built the library */

/* Zeroes memory that held a secret, in a way that the compiler cannot drop. */
void isomt_wipe(void *data, size_t size);

/* Writes `size` bytes of SHAKE256 over the input, and returns 0. Any thread may call it, and
 * several at once. It is given secrets, so it must take constant time, and should wipe its state.
 */
typedef int isomt_shake256_function(uint8_t *output, size_t size, const uint8_t *input,
                                    size_t input_size);

/* Sets the hash for the whole process. A minimal build has none of its own, and until it gets one,
 * calls that hash fail with ISOMT_ERROR_NO_SHAKE256. NULL restores the build's own. A function that
 * gives a wrong answer to a test is refused, with ISOMT_ERROR_HASH. */
isomt_status isomt_set_shake256(isomt_shake256_function *shake256);

/* ---- Parameter sets and their key spaces: immutable, and shared freely. ----
 *
 * A set is a prime with its isogeny degrees and start curve. A key space is the exponent vectors
 * that a CSIDH secret is drawn from. The functions that return a property do not take NULL. */

typedef struct isomt_params isomt_params;
typedef struct isomt_keyspace isomt_keyspace;

/* Takes a set's own name. An alias also names a key space, so it needs isomt_params_resolve. */
isomt_status isomt_params_find(const isomt_params **params, const char *name);

/* Takes every name that the programs and Python take. An alias, such as "ctidh-512", gives its set
 * and its key space. A set's own name gives the default key space, which for B-SIDH is NULL. */
isomt_status isomt_params_resolve(const isomt_params **params, const isomt_keyspace **keyspace,
                                  const char *name);

/* The aliases; NULL past the last. */
const char *isomt_alias_at(size_t index);

/* The built-in sets, each family's default before its others; NULL past the last. */
const isomt_params *isomt_params_at(size_t index);

typedef enum isomt_family { ISOMT_FAMILY_CSIDH = 1, ISOMT_FAMILY_BSIDH = 2 } isomt_family;

isomt_family isomt_params_family(const isomt_params *params);
const char *isomt_params_name(const isomt_params *params);
const char *isomt_params_security(const isomt_params *params); /* its status, in a few words */
size_t isomt_params_bits(const isomt_params *params);

/* The size of a field element (Fp for CSIDH, Fp2 for B-SIDH), and so of a raw shared secret. */
size_t isomt_params_element_size(const isomt_params *params);

/* A CSIDH set's isogeny degrees, ascending. A secret key is one signed byte for each. */
size_t isomt_params_degree_count(const isomt_params *params);
uint32_t isomt_params_degree(const isomt_params *params, size_t index); /* 0 past the last */

isomt_status isomt_keyspace_find(const isomt_keyspace **keyspace, const isomt_params *params,
                                 const char *name);

/* The set's key spaces, the default first; NULL past the last. */
const isomt_keyspace *isomt_keyspace_at(const isomt_params *params, size_t index);

const char *isomt_keyspace_name(const isomt_keyspace *keyspace);
double isomt_keyspace_bits(const isomt_keyspace *keyspace); /* log2 of the number of keys */

/* The style says which exponents e a bound m allows: 0 <= e <= m in "mcr", -m <= e <= m in "oayt",
 * and the same with e = m mod 2 in "dummy-free". In "ctidh" the degrees form batches, and m bounds
 * the sum of |e| in a batch of degrees. In "dctidh" every |e| is at most 1 besides, and the sum is
 * exactly m if the key space is dummy-free. */
const char *isomt_keyspace_style(const isomt_keyspace *keyspace);
int isomt_keyspace_dummy_free(const isomt_keyspace *keyspace);
int32_t isomt_keyspace_bound(const isomt_keyspace *keyspace, size_t index); /* 0 past the last */

/* ---- Contexts ----
 *
 * A context holds plans, a team of threads and working memory for one set. It serves one call at a
 * time, from any thread; separate contexts are independent. It uses one thread and pins none unless
 * asked. No result depends on an option. A setter that fails changes nothing. */

typedef struct isomt_context isomt_context;

isomt_status isomt_context_create(isomt_context **context, const isomt_params *params);
void isomt_context_destroy(isomt_context *context); /* takes NULL too */

typedef enum isomt_backend {
    ISOMT_BACKEND_AUTO = 0, /* the fastest here for the set and the threads, or for a batch */
    ISOMT_BACKEND_PORTABLE = 1,
    ISOMT_BACKEND_ADX = 2,      /* x86-64 with BMI2 and ADX */
    ISOMT_BACKEND_IFMA = 3,     /* x86-64 with AVX-512 IFMA */
    ISOMT_BACKEND_AVX_IFMA = 4, /* x86-64 with AVX-IFMA, the 256-bit form */
    ISOMT_BACKEND_AVX512F = 5,  /* x86-64 with AVX-512F */
    ISOMT_BACKEND_ARM64 = 6     /* aarch64 */
} isomt_backend;

typedef enum isomt_formula {
    ISOMT_FORMULA_HVELU = 0, /* the cheapest for each degree */
    ISOMT_FORMULA_TVELU = 1, /* Velu's formulas */
    ISOMT_FORMULA_SVELU = 2  /* square-root Velu with remainder trees */
} isomt_formula;

typedef enum isomt_strategy {
    ISOMT_STRATEGY_AUTO = 0,    /* optimal on one thread, and parallel on more */
    ISOMT_STRATEGY_OPTIMAL = 1, /* the tree with the least work */
    ISOMT_STRATEGY_PARALLEL = 2,
    ISOMT_STRATEGY_MULTIPLICATIVE = 3,
    /* With SIMBA, each round of CSIDH takes only one batch of the degrees. B-SIDH has a single
     * round, so there these two mean MULTIPLICATIVE and OPTIMAL. */
    ISOMT_STRATEGY_SIMBA = 4, /* a multiplicative tree in each round */
    ISOMT_STRATEGY_SIMBA_OPTIMAL = 5,
    ISOMT_STRATEGY_PER_CURVE = 6 /* Hutchinson and Karabina's, as a baseline */
} isomt_strategy;

typedef enum isomt_codomain {
    ISOMT_CODOMAIN_AUTO = 0,       /* Edwards, or in B-SIDH from a pushed basis where cheaper */
    ISOMT_CODOMAIN_EDWARDS = 1,    /* through the twisted Edwards model */
    ISOMT_CODOMAIN_MONTGOMERY = 2, /* by sums over the kernel; overrides the formula with TVELU */
    ISOMT_CODOMAIN_TWO_TORSION = 3 /* from a pushed point of order 2; for a set on the surface */
} isomt_codomain;

typedef enum isomt_pinning {
    ISOMT_PIN_NONE = 0,
    ISOMT_PIN_COMPACT = 1, /* cores that share a cache, starting where the caller runs */
    ISOMT_PIN_SPREAD = 2   /* cores that share as little as possible */
} isomt_pinning;

enum { ISOMT_THREADS_AUTO = 0, ISOMT_MAX_THREADS = 256 };

isomt_status isomt_context_set_backend(isomt_context *context, isomt_backend backend);
isomt_status isomt_context_set_formula(isomt_context *context, isomt_formula formula);
isomt_status isomt_context_set_strategy(isomt_context *context, isomt_strategy strategy);
isomt_status isomt_context_set_codomain(isomt_context *context, isomt_codomain codomain);

/* For the SIMBA strategies: the number of SIMBA batches, and the number of rounds that each gets
 * before they merge. A 0 takes the key space's own figure, or else that published for its style. */
isomt_status isomt_context_set_simba(isomt_context *context, uint32_t batches,
                                     uint32_t merge_after);

/* ISOMT_THREADS_AUTO takes as many physical cores as the cost model expects to help, within the
 * caller's affinity mask, the CPU quota and OMP_NUM_THREADS. It judges by the options set so far,
 * and by the set's first key space or side.
 *
 * Calls plan for the threads that really come, and isomt_context_threads counts those. They are
 * fewer under OMP_THREAD_LIMIT, or if the operating system refuses some. Unless threads are lent,
 * the caller works alone in a forked child; in an OpenMP region that allows no nesting; and with
 * ISOMT_STRATEGY_AUTO, if the caller of this function may use only one CPU.
 *
 * A minimal build has only lent threads, and does not look at the machine: AUTO there means 1. */
isomt_status isomt_context_set_threads(isomt_context *context, unsigned threads);

/* Gets the threads now, which otherwise the next call that needs them does. The library's own block
 * signals, sleep between calls, and end with the context. Getting fewer is no failure. */
isomt_status isomt_context_start_threads(isomt_context *context);

/* Returns how many threads, from 1 to `wanted` and counting the caller, the next teams can have; or
 * 0 to have the library use its own. It is asked on the calling thread, before a call plans. */
typedef unsigned isomt_reserve_function(void *state, unsigned wanted);

/* Runs one team. It calls work(job, 0) on the calling thread. It has other threads, each with
 * 128 KiB of free stack, call work(job, i) at most once for each i from 1 to count - 1. It returns
 * when all those calls have returned. A thread that comes late or never only costs time.
 * `crowded` is not 0 if other processes compete for the CPUs, so that waiting should not spin. */
typedef void isomt_worker_function(void *job, unsigned index);
typedef void isomt_team_function(void *state, unsigned count, int crowded,
                                 isomt_worker_function *work, void *job);

/* Runs the context's teams on the host's threads. `reserve` may be NULL if there are always enough.
 * A NULL `run` ends the loan, and so does a fork, in the child. */
isomt_status isomt_context_lend_threads(isomt_context *context, isomt_reserve_function *reserve,
                                        isomt_team_function *run, void *state);

/* Makes the call under way, and every later one that plans or computes, fail promptly with
 * ISOMT_ERROR_CANCELLED. Any thread or signal handler may call this at any time while the context
 * exists. Whether and when a call is cancelled is public. Takes NULL too. */
void isomt_context_cancel(isomt_context *context);

/* Between calls: makes a cancelled context usable again. Takes NULL too. */
void isomt_context_resume(isomt_context *context);

/* Called on the calling thread about ten times a second while calls compute. It must not use the
 * context. A result other than 0 acts as isomt_context_cancel. */
typedef int isomt_poll_function(void *state);

/* NULL ends the polling. */
isomt_status isomt_context_set_poll(isomt_context *context, isomt_poll_function *poll, void *state);

/* Threads are pinned during a call only. A policy pins nothing if there is one thread, or more
 * threads than usable CPUs. A minimal build refuses to pin, with ISOMT_ERROR_NO_PINNING. */
isomt_status isomt_context_set_pinning(isomt_context *context, isomt_pinning pinning);

/* Pins worker i to the system's CPU cpus[i mod count], in place of a policy. */
isomt_status isomt_context_set_cpus(isomt_context *context, const int *cpus, size_t count);

/* Returns 0 if it filled the whole buffer. It is called on the calling thread only. */
typedef int isomt_random_function(void *state, uint8_t *buffer, size_t size);

/* NULL restores the operating system's source. */
isomt_status isomt_context_set_random(isomt_context *context, isomt_random_function *fill,
                                      void *state);

/* For experiments only: keys and points repeat within one release, which voids constant time. */
isomt_status isomt_context_set_seed(isomt_context *context, const uint8_t *seed, size_t size);

/* What the next call will use; never AUTO. */
isomt_backend isomt_context_backend(const isomt_context *context);
isomt_backend isomt_context_batch_backend(const isomt_context *context); /* for many actions */
isomt_formula isomt_context_formula(const isomt_context *context);
isomt_strategy isomt_context_strategy(const isomt_context *context);
unsigned isomt_context_threads(const isomt_context *context);

/* Whether this build and this CPU can run a back end. */
int isomt_backend_available(isomt_backend backend);

/* Lists the back ends, whether or not they run here, and gives ISOMT_BACKEND_AUTO past the last. A
 * later release may have more than this header names. */
isomt_backend isomt_backend_at(size_t index);

/* Its name, such as "adx" or "auto"; NULL for a number that is no back end. */
const char *isomt_backend_name(isomt_backend backend);

/* What a CPU must have to run it, such as "BMI2 and ADX"; empty if every CPU will do. */
const char *isomt_backend_needs(isomt_backend backend);

/* ---- CSIDH key exchange. Constant time in the secret key. ---- */

enum { ISOMT_SHARED_KEY_SIZE = 32, ISOMT_MIN_SEED_SIZE = 32 };

isomt_status isomt_csidh_generate(isomt_context *context, uint8_t *secret, size_t secret_size,
                                  const isomt_keyspace *keyspace);

/* Maps a secret seed of at least ISOMT_MIN_SEED_SIZE bytes to a key, which is the same in every
 * release. Each set and key space gives an unrelated key. docs/formats.md defines the mapping. */
isomt_status isomt_csidh_secret_from_seed(uint8_t *secret, size_t secret_size,
                                          const isomt_keyspace *keyspace, const uint8_t *seed,
                                          size_t seed_size);

isomt_status isomt_csidh_public_key(isomt_context *context, uint8_t *public_key, size_t public_size,
                                    const isomt_keyspace *keyspace, const uint8_t *secret,
                                    size_t secret_size);

/* Validates the peer's key before the secret is used, and refuses the start curve. The shared key
 * is SHAKE256 over the set's name, a zero byte, and what isomt_csidh_derive_raw gives. */
isomt_status isomt_csidh_derive(isomt_context *context, uint8_t *shared, size_t shared_size,
                                const isomt_keyspace *keyspace, const uint8_t *secret,
                                size_t secret_size, const uint8_t *peer, size_t peer_size);

/* The same, but gives the shared curve's coefficient A. */
isomt_status isomt_csidh_derive_raw(isomt_context *context, uint8_t *shared, size_t shared_size,
                                    const isomt_keyspace *keyspace, const uint8_t *secret,
                                    size_t secret_size, const uint8_t *peer, size_t peer_size);

/* Blinds the peer's key by the secret. The result has the bytes of isomt_csidh_derive_raw, so
 * publishing it gives away the shared secret of these two keys. */
isomt_status isomt_csidh_blind(isomt_context *context, uint8_t *public_key, size_t public_size,
                               const isomt_keyspace *keyspace, const uint8_t *secret,
                               size_t secret_size, const uint8_t *peer, size_t peer_size);

/* ---- The group action ---- */

/* A curve that is known to be valid, so that a chain of actions validates once. It is created as
 * the start curve. A call that fails leaves it empty, and an empty curve is refused as input. */
typedef struct isomt_curve isomt_curve;

isomt_status isomt_curve_create(isomt_curve **curve, const isomt_params *params);
void isomt_curve_destroy(isomt_curve *curve); /* takes NULL too */
isomt_status isomt_curve_copy(isomt_curve *copy, const isomt_curve *curve);
isomt_status isomt_curve_encode(uint8_t *A, size_t size, const isomt_curve *curve);

/* Makes the caller's memory a new curve, for languages whose keys are plain values. The memory is
 * aligned for a uint64_t and a pointer, and has room for two field elements and the overhead.
 * Within one process, a copy of it is a curve too. Wipe it, and do not destroy it. */
enum { ISOMT_CURVE_OVERHEAD = 128 };
isomt_status isomt_curve_init(void *memory, size_t size, const isomt_params *params);

/* Proves the curve with coefficient A valid or not. `curve` receives it, and may be NULL. */
isomt_status isomt_csidh_validate(isomt_context *context, isomt_curve *curve, const uint8_t *A,
                                  size_t size);

/* The quadratic twist, -A, in constant time. If the start curve is A = 0 and the exponents e lead
 * to A, then -e leads to -A. It is refused on the surface, where -A is in another orbit. */
isomt_status isomt_csidh_twist(isomt_curve *result, const isomt_curve *curve);

/* The action, in constant time. There is one exponent for each degree, and they must lie in the key
 * space. A positive exponent takes its kernels in E(Fp), and a negative one on the twist. */
isomt_status isomt_csidh_action(isomt_context *context, isomt_curve *result,
                                const isomt_keyspace *keyspace, const int32_t *exponents,
                                size_t count, const isomt_curve *curve);

enum { ISOMT_MAX_EXPONENT = 100000, ISOMT_MAX_ACTIONS = 1 << 20 };

/* The same for exponents from -bound to bound, where bound <= ISOMT_MAX_EXPONENT. */
isomt_status isomt_csidh_action_bounded(isomt_context *context, isomt_curve *result, uint32_t bound,
                                        const int32_t *exponents, size_t count,
                                        const isomt_curve *curve);

/* NOT CONSTANT TIME: for public exponents, of magnitude up to ISOMT_MAX_EXPONENT. */
isomt_status isomt_csidh_action_vartime(isomt_context *context, isomt_curve *result,
                                        const int32_t *exponents, size_t count,
                                        const isomt_curve *curve);

/* Runs up to ISOMT_MAX_ACTIONS independent actions. Each stays on one thread, which scales better
 * than splitting it. With IFMA a thread runs a SIMD batch of eight, so multiples of 8 for each
 * thread are quickest. Action i takes curves[i] to results[i] by the `count` exponents that start
 * at i * count. If one action fails, every result is emptied. */
isomt_status isomt_csidh_action_many(isomt_context *context, isomt_curve *const *results,
                                     const isomt_keyspace *keyspace, const int32_t *exponents,
                                     size_t count, const isomt_curve *const *curves,
                                     size_t actions);

/* The same for bounded exponents, and for public ones. Public ones share a SIMD batch where they
 * are much alike; otherwise each fills the lanes by itself, which is quicker. */
isomt_status isomt_csidh_action_bounded_many(isomt_context *context, isomt_curve *const *results,
                                             uint32_t bound, const int32_t *exponents, size_t count,
                                             const isomt_curve *const *curves, size_t actions);
isomt_status isomt_csidh_action_vartime_many(isomt_context *context, isomt_curve *const *results,
                                             const int32_t *exponents, size_t count,
                                             const isomt_curve *const *curves, size_t actions);

/* ---- One isogeny, of public inputs ---- */

enum { ISOMT_DEGREE_LIMIT = 1 << 20, ISOMT_MAX_PUSHED = 1024 };

/* Computes the isogeny from the curve A whose kernel is generated by the point with x = `kernel`.
 * That point must have the order `degree`, which is an odd prime below ISOMT_DEGREE_LIMIT, or 2 or
 * 4 in a B-SIDH set. The curve need not be supersingular.
 *
 * Every element takes `size` bytes, the set's element size. `points` and `images` hold `count`
 * x-coordinates. For a point of the kernel, at_infinity[i] is 1 and the image is 0. */
isomt_status isomt_isogeny(isomt_context *context, uint8_t *codomain, uint8_t *images,
                           uint8_t *at_infinity, const uint8_t *A, const uint8_t *kernel,
                           uint32_t degree, const uint8_t *points, size_t count, size_t size);

/* ---- Key lines ----
 *
 *     CSIDH     SET:secret:KEYSPACE:HEX    SET:public:HEX
 *               SET:public-2t:HEX          SET:public-u:HEX
 *     B-SIDH    SET:secret:SIDE:HEX        SET:public:SIDE:HEX
 *     B-SIKE    SET:kem-secret:HEX         SET:kem-public:HEX      SET:kem-ciphertext:HEX
 *
 * A text holds one such line, in UTF-8 or UTF-16, in either letter case, with any line ends, and
 * perhaps a byte-order mark, spaces, blank lines and lines that start with #. The digits of a
 * well-formed key are read and written in constant time. */

enum { ISOMT_NAME_SIZE = 48, ISOMT_MAX_KEY_TEXT = 64 * 1024 };

typedef enum isomt_key_kind {
    ISOMT_KEY_SECRET = 1,
    ISOMT_KEY_PUBLIC = 2,
    ISOMT_KEY_KEM_SECRET = 3,
    ISOMT_KEY_KEM_PUBLIC = 4,
    ISOMT_KEY_KEM_CIPHERTEXT = 5,
    ISOMT_KEY_PUBLIC_2T = 6,
    ISOMT_KEY_PUBLIC_U = 7
} isomt_key_kind;

/* As a line spells it; NULL if there is no such kind. */
const char *isomt_key_kind_name(isomt_key_kind kind);

/* In bytes; 0 if the set has no such kind. */
size_t isomt_key_size(const isomt_params *params, isomt_key_kind kind);

typedef struct isomt_key_label {
    isomt_key_kind kind;
    char params[ISOMT_NAME_SIZE];
    char variant[ISOMT_NAME_SIZE]; /* the key space or side, or else empty */
} isomt_key_label;

/* Reads the line's label, in lower case, without looking at the key's digits. */
isomt_status isomt_key_read_label(isomt_key_label *label, const void *text, size_t text_size);

/* Reads the key's bytes. Their value is checked later, by the function that takes them. */
isomt_status isomt_key_read(uint8_t *key, size_t key_size, const void *text, size_t text_size);

/* Writes the line with a terminating zero and no newline. `capacity` may exceed the size. */
size_t isomt_key_line_size(const isomt_key_label *label, size_t key_size);
isomt_status isomt_key_write(char *line, size_t capacity, const isomt_key_label *label,
                             const uint8_t *key, size_t key_size);

/* Writes 2 * size lower-case digits and a terminating zero, in constant time. */
void isomt_hex(char *digits, const uint8_t *bytes, size_t size);

/* ---- CSIDH's longer public keys ----
 *
 * Two kinds of public key hold one more element after A, and give the same shared key as A alone.
 * Below, `kind` is one of these two or ISOMT_KEY_PUBLIC.
 *
 * ISOMT_KEY_PUBLIC_2T, on the surface, adds the root r of x^2 + A x + 1 for which 2r + A is a
 * square. With it, the two-torsion codomain needs no square root.
 *
 * ISOMT_KEY_PUBLIC_U adds an Elligator input u. Its points are x = A/(u^2 - 1) and -x - A, or u and
 * -u if A = 0. Once the cofactor is cleared, every degree divides the order of each. An action's
 * first round uses those points, so none of its steps fails. If no bound exceeds 1, the action then
 * draws no randomness and takes a fixed time. */

isomt_status isomt_csidh_public_key_as(isomt_context *context, isomt_key_kind kind, uint8_t *key,
                                       size_t key_size, const isomt_keyspace *keyspace,
                                       const uint8_t *secret, size_t secret_size);

/* For a public curve only: the search for the least u takes a time that depends on the curve. */
isomt_status isomt_csidh_encode_as(isomt_context *context, isomt_key_kind kind, uint8_t *key,
                                   size_t key_size, const isomt_curve *curve);

/* Checks the whole key. `curve` receives it, with its extra element, and may be NULL. */
isomt_status isomt_csidh_validate_as(isomt_context *context, isomt_curve *curve,
                                     isomt_key_kind kind, const uint8_t *key, size_t key_size);

/* Says whether a key is acceptable as a peer's: it is valid, and is not the start curve. These are
 * all the checks that deriving and blinding make of it. */
isomt_status isomt_csidh_validate_peer(isomt_context *context, isomt_curve *curve,
                                       isomt_key_kind kind, const uint8_t *key, size_t key_size);

/* As isomt_csidh_derive and isomt_csidh_derive_raw, for a curve that is validated already. */
isomt_status isomt_csidh_derive_from(isomt_context *context, uint8_t *shared, size_t shared_size,
                                     const isomt_keyspace *keyspace, const uint8_t *secret,
                                     size_t secret_size, const isomt_curve *peer);
isomt_status isomt_csidh_derive_raw_from(isomt_context *context, uint8_t *shared,
                                         size_t shared_size, const isomt_keyspace *keyspace,
                                         const uint8_t *secret, size_t secret_size,
                                         const isomt_curve *peer);

/* As isomt_csidh_blind, from a validated curve to a public key of any kind. */
isomt_status isomt_csidh_blind_as(isomt_context *context, isomt_key_kind kind, uint8_t *key,
                                  size_t key_size, const isomt_keyspace *keyspace,
                                  const uint8_t *secret, size_t secret_size,
                                  const isomt_curve *peer);

/* ---- dCTIDH ----
 *
 * An action in the style "dctidh" is one round on points of full order. It draws no randomness.
 * Its public keys are best sent as ISOMT_KEY_PUBLIC_U. Their points need only the degrees whose
 * bound is not 0, so the functions that make or check one take the key space.
 *
 * On a public curve that lacks such points, a call first searches for them. On a curve that a
 * secret action gave, that search would leak, so the call takes CTIDH's rounds instead: they are
 * slower, random, and have dummies. Validating a curve's encoding declares it public. */

/* ISOMT_KEY_PUBLIC_U for "dctidh", and else ISOMT_KEY_PUBLIC. */
isomt_key_kind isomt_keyspace_public_kind(const isomt_keyspace *keyspace);

/* As isomt_csidh_encode_as and isomt_csidh_validate_as, which are the same with a key space of
 * another style, or with NULL. */
isomt_status isomt_csidh_encode_for(isomt_context *context, const isomt_keyspace *keyspace,
                                    isomt_key_kind kind, uint8_t *key, size_t key_size,
                                    const isomt_curve *curve);
isomt_status isomt_csidh_validate_for(isomt_context *context, isomt_curve *curve,
                                      const isomt_keyspace *keyspace, isomt_key_kind kind,
                                      const uint8_t *key, size_t key_size);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#include <isomt/measurements.h>

#endif
