/* The formulas are xDBL and xADD of curve.c, with (u, v) = (X + Z, X - Z):
 *
 *                    addition                     doubling, e = uu - vv
 *     T = L R        (u_P v_Q, v_P u_Q)           (uu, vv)
 *     U = M N        (T0 + T1, T0 - T1)^2         (e, vv) (a, c)
 *     result = V Y   U (Z_D, X_D)                 (c vv, c vv + a e) (uu, e)
 */
#include "lane_curve.h"

#include "curve.h"
#include "lanes.h"

/* How the operands of one wave are made. */
typedef struct wave_pattern {
    lane_mix M, V, Y;
    lane_map N;
} wave_pattern;

typedef struct wave {
    const field *W;
    wave_pattern pattern;
    const fe *curves;      /* (a, c) in each pair of lanes */
    const fe *differences; /* (Z_D, X_D) in the lanes of each addition */
    fe *left, *right;      /* L and R, which a wave destroys */
    fe *result, *spare;    /* the result is raw */
} wave;

/* Lane `lane` is `first` alone if the sign is 0, and else `first` plus or minus `second`. */
static inline void set_lane(lane_mix *mix, unsigned lane, unsigned first, int sign,
                            unsigned second) {
    mix->first |= lane_map_entry(lane, first);
    mix->second |= lane_map_entry(lane, second);
    mix->used |= lane_map_entry(lane, sign != 0 ? 0xff : 0);
    mix->minus |= lane_map_entry(lane, sign < 0 ? 0xff : 0);
}

/* Lanes x and x + 1 are (u, v) of the point in lanes `from` and `from` + 1, or (v, u). */
static inline void set_hadamard(lane_mix *mix, unsigned x, unsigned from, bool crossed) {
    set_lane(mix, x, from, crossed ? -1 : 1, from + 1);
    set_lane(mix, x + 1, from, crossed ? 1 : -1, from + 1);
}

/* `doublings` has a bit for each pair of lanes. */
static inline wave_pattern pattern_of(unsigned lanes, unsigned doublings) {
    wave_pattern w = {0};
    for (unsigned x = 0, z = 1; x < lanes; x += 2, z += 2) {
        if (doublings >> (x / 2) & 1) {
            set_lane(&w.M, x, x, -1, z), set_lane(&w.M, z, z, 0, 0);
            w.N |= lane_map_entry(x, lanes + x) | lane_map_entry(z, lanes + z);
            set_lane(&w.V, x, z, 0, 0), set_lane(&w.V, z, z, 1, x);
            set_lane(&w.Y, x, x, 0, 0), set_lane(&w.Y, z, x, -1, z);
        } else {
            set_hadamard(&w.M, x, x, false);
            w.N |= lane_map_entry(x, x) | lane_map_entry(z, z);
            set_lane(&w.V, x, x, 0, 0), set_lane(&w.V, z, z, 0, 0);
            set_lane(&w.Y, x, lanes + x, 0, 0), set_lane(&w.Y, z, lanes + z, 0, 0);
        }
    }
    return w;
}

static wave begin_waves(const field *F, const field *W, const curve *E, arena *scratch) {
    const fe *constants[MAX_LANES] = {0};
    for (unsigned lane = 0; lane < W->lanes; lane++)
        constants[lane] = E + lane % 2 * F->words;
    fe *room = fe_take(W, scratch, 5);
    return (wave){
        .W = W,
        .curves = lanes_gather(W, room, constants, W->lanes),
        .left = room + W->words,
        .right = room + 2 * W->words,
        .result = room + 3 * W->words,
        .spare = room + 4 * W->words,
    };
}

static inline void run_wave(const wave *w) {
    const field *W = w->W;
    fe *T = w->spare, *U = w->result;
    W->mul_raw(W, T, w->left, w->right);
    W->mix(W, w->left, T, T, &w->pattern.M);
    W->shuffle(W, w->right, w->left, w->curves, w->pattern.N);
    W->mul_raw(W, U, w->left, w->right);
    W->mix(W, w->right, T, w->differences, &w->pattern.Y);
    W->mix(W, w->left, U, U, &w->pattern.V);
    W->mul_raw(W, w->result, w->left, w->right);
}

/* Writes points of the result: point i is in lane first + i * step and the next. */
static void take_points(const field *F, const wave *w, point *const *P, size_t count,
                        unsigned first, unsigned step) {
    lane_mix order = {0};
    fe *coordinates[MAX_LANES];
    for (unsigned i = 0, x = 0; i < count; i++, x += 2) {
        set_lane(&order, x, first + i * step, 0, 0);
        set_lane(&order, x + 1, first + i * step + 1, 0, 0);
        coordinates[x] = P[i], coordinates[x + 1] = P[i] + F->words;
    }
    w->W->mix(w->W, w->spare, w->result, w->result, &order);
    w->W->scatter(w->W, coordinates, w->spare, 2 * count);
}

/* Each point has four lanes: one of the ladder's two points is doubled in the first pair, and their
 * sum is made in the second. A secret k is odd, and swaps the two by mask. Each caller gets its own
 * copy, so that no test of `secret` is left to be merged with a bit of k. */
static inline __attribute__((always_inline)) void ladder(const field *F, point *const *P,
                                                         size_t count, const curve *E,
                                                         const limb *k, size_t bits, bool secret,
                                                         arena scratch) {
    const field *W = count == 1 ? F->narrow : F->wide;
    wave w = begin_waves(F, W, E, &scratch);
    w.pattern = pattern_of(W->lanes, 0x5);

    /* By whether the sum is the point to double next. */
    lane_mix left[2] = {{0}};
    lane_map right = 0, swapped = 0;
    for (unsigned lane = 0; lane < W->lanes; lane++)
        swapped |= lane_map_entry(lane, lane ^ 2);
    for (unsigned x = 0; x < W->lanes; x += 4) {
        for (unsigned swap = 0; swap < 2; swap++) {
            set_hadamard(&left[swap], x, x + 2 * swap, false);
            set_hadamard(&left[swap], x + 2, x + 2 - 2 * swap, false);
        }
        right |= lane_map_entry(x, x) | lane_map_entry(x + 1, x + 1) |
                 lane_map_entry(x + 2, x + 1) | lane_map_entry(x + 3, x);
    }

    point *products = fe_take(F, &scratch, 4), *zero = fe_take(F, &scratch, 1);
    const fe *start[MAX_LANES] = {0}, *differences[MAX_LANES] = {0};
    fe_zero(F, zero, 1);
    for (size_t i = 0; i < count; i++) {
        const fe *X = P[i], *Z = P[i] + F->words;
        const fe *const infinity_and_P[] = {F->one, zero, X, Z}, *const crossed[] = {Z, Z, Z, X};
        memcpy(start + 4 * i, infinity_and_P, sizeof infinity_and_P);
        memcpy(differences + 4 * i, crossed, sizeof crossed);
    }
    W->gather(W, w.result, start, 4 * count);
    w.differences = lanes_gather(W, fe_take(W, &scratch, 1), differences, 4 * count);

    for (size_t i = bits, previous = 0; i-- > 0;) {
        const size_t bit = k[i / LIMB_BITS] >> (i % LIMB_BITS) & 1;
        if (secret)
            W->shuffle_if(W, w.result, ct_from_bit(bit ^ previous), swapped);
        W->mix(W, w.left, w.result, w.result, secret ? &left[0] : &left[bit ^ previous]);
        W->shuffle(W, w.right, w.left, w.left, right);
        run_wave(&w);
        previous = bit;
    }

    /* The product is the last sum if k is odd, and else the last double. */
    point *const results[MAX_LANES / 2] = {products, products + 2 * F->words};
    take_points(F, &w, results, count, secret || k[0] & 1 ? 2 : 0, 4);
    for (size_t i = 0; i < count; i++)
        point_take_product(F, P[i], results[i]);
}

void xmul_in_lanes(const field *F, point *const *P, size_t count, const curve *E,
                   const multiplier *const *primes, size_t n, arena scratch) {
    limb k[MAX_LIMBS];
    if (n > 0)
        ladder(F, P, count, E, k, multiply_out(k, primes, n), false, scratch);
}

void ladder_in_lanes(const field *F, point *const *P, size_t count, const curve *E, const limb *k,
                     size_t bits, arena scratch) {
    ladder(F, P, count, E, k, bits, true, scratch);
}

static void run_steps(const field *F, wave *w, fe *slots, const program *steps, uint32_t first,
                      uint32_t count, fe *differences) {
    const field *W = w->W;
    const size_t slot = SLOT_ELEMENTS * F->words;
    const fe *P[MAX_LANES], *Q[MAX_LANES], *D[MAX_LANES] = {0};
    point *results[MAX_LANES / 2];
    lane_mix left = {0}, right = {0};
    unsigned doublings = 0;
    for (unsigned i = 0, x = 0; i < count; i++, x += 2) {
        const program_step *step = &steps->steps[first + i];
        P[x] = slots + step->a * slot, P[x + 1] = P[x] + F->words;
        Q[x] = slots + step->b * slot, Q[x + 1] = Q[x] + F->words;
        D[x + 1] = slots + step->difference * slot, D[x] = D[x + 1] + F->words;
        results[i] = slots + (first + i + 1) * slot;
        doublings |= (unsigned)(step->a == step->b) << i;
        set_hadamard(&left, x, x, false);
        set_hadamard(&right, x, x, step->a != step->b);
    }
    W->gather(W, w->left, P, 2 * (size_t)count);
    W->gather(W, w->right, Q, 2 * (size_t)count);
    W->mix(W, w->left, w->left, w->left, &left);
    W->mix(W, w->right, w->right, w->right, &right);
    w->differences = lanes_gather(W, differences, D, 2 * (size_t)count);
    w->pattern = pattern_of(W->lanes, doublings);
    run_wave(w);
    take_points(F, w, results, count, 0, 2);
}

void multiples_in_lanes(const field *F, fe *slots, const curve *E, const program *steps,
                        arena scratch) {
    wave wide = begin_waves(F, F->wide, E, &scratch),
         narrow = begin_waves(F, F->narrow, E, &scratch);
    fe *differences = fe_take(F->wide, &scratch, 1);
    for (uint32_t first = 0, count; first < steps->length; first += count) {
        count = program_wave(steps, first, F->wide->lanes / 2);
        run_steps(F, 2 * count <= F->narrow->lanes ? &narrow : &wide, slots, steps, first, count,
                  differences);
    }
}
