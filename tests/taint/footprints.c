/* The vector routines as this compiler built them must leave one footprint, whatever their secrets.
 *
 * Valgrind cannot run them and MemorySanitizer needs Clang, so this is what sees GCC's objects. It
 * tries extreme and random secrets, where those two follow all of them. */
#include <immintrin.h>
#include <stdio.h>
#include <stdlib.h>

#include "checks.h"
#include "curve.h"
#include "engine.h"
#include "field_1x8.h"
#include "field_lanes.h"
#include "stepper.h"
#include "test_backends.h"

enum { WORDS = 2 * MAX_LANES * MAX_RADIX_LIMBS, ELEMENTS = 4, SCRATCH_WORDS = 1 << 17 };
typedef enum secret_kind { ZEROS, MODULUS, ONES, RANDOM, OTHER_RANDOM, SECRET_KINDS } secret_kind;

static struct {
    _Alignas(64) limb vectors[ELEMENTS * WORDS], single[8 * SLOT_ELEMENTS * 2 * MAX_RADIX_LIMBS];
    limb k;
    ct_mask mask, lane_masks;
    uniform_chain chain;
} secret;

static _Alignas(64) limb room[SCRATCH_WORDS];
static const backend *tested;
static const field *F;
static const lane_field *lanes;
static volatile uint8_t sink[256];

static void draw_secrets(secret_kind kind) {
    const size_t n = F->words;
    const limb *p = lanes ? lanes->p : ((const field_1x8 *)F)->p;
    const limb mask = radix_mask(lanes ? lanes->unit.radix_bits : RADIX_1X8);
    uint64_t state = kind;
    for (size_t i = 0; i < COUNT_OF(secret.vectors); i++) {
        const limb any = kind == ZEROS ? 0 : kind == ONES ? mask : next_random(&state) >> 12 & mask;
        secret.vectors[i] = kind == MODULUS ? p[i / F->lanes % n] : any;
        if (i < COUNT_OF(secret.single))
            secret.single[i] = kind == MODULUS ? p[i % n] : any;
    }
    secret.k = kind % 4;
    secret.mask = ct_from_bit(kind & 1);
    secret.lane_masks = kind < RANDOM ? secret.mask : (ct_mask)0xff00ffff << 8 * kind;
    secret.chain = (uniform_chain){3 + 2 * (kind % 2), 2 + kind % 2, kind};
}

static void run_field(void) {
    const field *W = F->vector;
    const ptrdiff_t w = (ptrdiff_t)W->words;
    fe *a = (fe *)secret.vectors, *b = a + w, *r = (fe *)room;
    const instance_mask each = {secret.lane_masks};
    W->mul(W, r, a, b), W->sqr(W, r, a);
    W->add(W, r, a, b), W->sub(W, r, a, b), W->hadamard(W, r, a, b);
    W->dot(W, r, a, w, b, w, 2), F->simd->dot_lane(F, r, a, w, b, w, 2, 3);
    if (F->degree == 2 && lanes->karatsuba.winograd) {
        const winograd_terms terms = {a, a, b, b, w, w, .count = 3, .lane = 3};
        lanes->karatsuba.winograd(F, r, &terms, (arena){0});
    }
    W->select(W, r, each, a, b, 1);
    W->swap_if(W, each, a, b, 1);
}

static void run_curves(void) {
    static const multiplier hidden = {.value = 5, .length = 3, .least = 3};
    static const dac_step steps[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}};
    const multiplier *list = &hidden;
    const arena scratch = {room, room + SCRATCH_WORDS};
    const curve *E = (curve *)secret.single;
    fe *slots = (fe *)secret.single + 2 * F->words;
    point *const P[] = {(point *)slots, (point *)(slots + 2 * F->words)};
    for (size_t count = 1; count <= 2; count++) {
        F->curve->ladder(F, P, count, E, (scalar){&secret.k, 2, false}, scratch);
        if (F->degree == 1)
            F->curve->dacs[count - 1](F, P, E, (factor_list){&list, 1, &secret.chain}, scratch);
    }
    if (F->degree == 2)
        F->curve->three_point_ladder(F, P[0], P[1], P[1], E, &secret.k, 2, scratch);
    F->curve->multiples(F, slots, E, &(dac){steps, COUNT_OF(steps)}, scratch);
}

static void run_all(void) {
    run_field();
    if (lanes) /* the 1x8-way field has no curve routines of its own */
        run_curves();
}

static void square_secret(void) {
    F->vector->mul(F->vector, (fe *)room, (fe *)secret.vectors, (fe *)secret.vectors);
}

static void planted_branch(void) {
    square_secret();
    if (room[0] == 0)
        sink[0] = 0;
}

static void planted_look_up(void) {
    square_secret();
    sink[room[0] & 255] = 0;
}

/* Only the last index is secret. */
__attribute__((target("avx512f"))) static void planted_gather(void) {
    square_secret();
    const __m512i indices = _mm512_maskz_set1_epi64(0x80, (long long)(room[0] & 255));
    _mm512_store_si512(room, _mm512_i64gather_epi64(indices, room, 8));
}

/* The first run binds the C library's functions. */
static bool leaks(void (*function)(void)) {
    footprint first = {0};
    bool differ = false;
    function();
    for (secret_kind kind = 0; kind < SECRET_KINDS; kind++) {
        draw_secrets(kind);
        const footprint next = step_through(function);
        require(next.steps > F->words * F->words * F->lanes / 4, "instructions were missed");
        first = kind == 0 ? next : first;
        differ |= next.digest != first.digest;
    }
    return differ;
}

/* Any odd modulus will do. */
static void try_width(size_t bits, unsigned degree, field_choice layout) {
    limb p[MAX_LIMBS] = {0x9e3779b97f4a7c17, 0x0123456789abcdef};
    p[(bits - 1) / LIMB_BITS] |= (limb)1 << (bits - 1) % LIMB_BITS;
    engine *e =
        engine_create(p, bits, degree, (engine_options){tested, .workers = 1, .layout = layout});
    require(e, "no memory");
    trying("%zu bits, degree %u, %u lanes", bits, degree, e->F->lanes);
    lanes = e->in_1x8 ? NULL : e->room;
    F = e->F;
    if (bits == 512)
        require(leaks(planted_branch) && leaks(planted_look_up) &&
                    (F->lanes < 8 || leaks(planted_gather)),
                "a planted leak was missed");
    require(!leaks(run_all), "the footprint depends on a secret");
    engine_destroy(e);
}

/* footprints BACKEND [all]. A step takes up to 30 microseconds on a virtual machine, so most widths
 * need that last word. */
int main(int argc, char **argv) {
    const bool all = argc > 2 && strcmp(argv[2], "all") == 0;
    require(argc > 1, "name a back end");
    tested = backend_named(argv[1]);
    if (!backend_runs_here(tested)) {
        printf("skipped: this CPU cannot run the %s back end\n", argv[1]);
        return SKIPPED;
    }
    /* Each width that is unrolled, and some that take rows and strips. */
    static const size_t widths[] = {256, 300, 400, 512, 560, 1024, 1536, 2600};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        const bool affordable = widths[i] <= (size_t)50 * tested->limb_bits;
        if ((all && affordable) || widths[i] == 512 || (thorough() && widths[i] < 512))
            try_width(widths[i], 1, FIELD_IN_LANES);
        if (all ? widths[i] <= 560 : thorough() && widths[i] == 256)
            try_width(widths[i] - 1, 2, FIELD_IN_LANES);
    }
    static const size_t widths_1x8[] = {2048, 1024, 1536, 1792, 2300, 2700, 3072, 4096, 4400};
    for (size_t i = 0; tested->open_1x8 && i < (all ? COUNT_OF(widths_1x8) : 1); i++)
        try_width(widths_1x8[i], 1, FIELD_1X8);
    return EXIT_SUCCESS;
}
