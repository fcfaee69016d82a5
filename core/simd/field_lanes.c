#include "field_lanes.h"

#include "x_only.h"
#include "xmul_lanes.h"

static void to_radix(const lane_field *L, limb *r, const limb *integer, size_t limbs) {
    change_radix(r, L->single.words, L->unit.radix_bits, integer, limbs, LIMB_BITS);
}

static void load(const field *F, fe *r, const limb *plain) {
    const lane_field *L = LANES_OF(F, single);
    radix_load(F, L->unit.radix_bits, r, plain, L->r_squared);
}

static void store(const field *F, limb *plain, const fe *a) {
    radix_store(F, LANES_OF(F, single)->unit.radix_bits, plain, a);
}

/* These two serve single values and vectors. */
static instance_mask is_zero(const field *F, const fe *a) {
    return radix_is_zero(F, a, LANES_OF(F->vector, vector)->p);
}

static ct_mask is_within(const field *F, const fe *a, fe_range range) {
    const lane_field *L = LANES_OF(F->vector, vector);
    return radix_is_within(F, L->unit.radix_bits, a, range, L->twice_p);
}

/* The sum of tight products must stay below R p, to reduce to a tight value. In registers a column
 * must also stay below 2^64, with the reduction's share; Fp2's routine has half that range for what
 * it subtracts. */
static size_t dot_limit_for(const lane_field *L) {
    const size_t n = L->single.words, spare = n * L->unit.radix_bits - L->single.mod.bits;
    const size_t by_value = (size_t)1 << MIN(spare, WIDE_SPARE_BITS) >> 2;
    const size_t by_columns = (products_per_column(L->unit) >> has_quadratic_dot(L->unit, n)) / n;
    return takes_wide_products(L->unit, n, &L->by) ? by_value : MIN(by_value, by_columns - 2);
}

static size_t own_words(void) {
    return arena_round(sizeof(lane_field) / sizeof(limb));
}

/* 1 with two zeros, a reducer, and three constants of half the size in each of two vector lengths.
 */
size_t lane_field_size(vector_unit u, size_t bits) {
    return (own_words() + 8 * arena_round(MAX_LANES * lane_limbs_for(u, bits, 2))) * sizeof(limb);
}

/* Vector j has limb j in its even lanes, and limb j + offset in its odd ones. */
static const limb *spread(arena *room, const limb *value, size_t count, size_t offset,
                          size_t lanes) {
    limb *r = arena_take(room, count * lanes);
    for (size_t i = 0; i < count * lanes; i++)
        r[i] = value[i / lanes + i % 2 * offset];
    return r;
}

static reducer make_reducer(const lane_field *L, arena *room) {
    const size_t n = L->single.words;
    reducer by = reducer_for(L->unit, L->single.mod.bits, L->single.mod.two_power);
    limb limbs[MAX_RADIX_LIMBS + 1] = {0};
    memcpy(limbs, L->p, n * sizeof *limbs);
    limbs[by.first] += by.first > 0;
    by.vectors = spread(room, limbs + by.first, by.end - by.first, 0, L->single.lanes);
    return by;
}

static void find_constants(lane_field *L, limb *vector_one, arena room) {
    const field *F = &L->single;
    const size_t n = F->words, limbs = F->mod.limbs;
    limb t[MAX_LIMBS + 1], shifted[MAX_RADIX_LIMBS + 2] = {0};
    const unsigned radix_bits = L->unit.radix_bits;
    to_radix(L, L->p, F->mod.p, limbs);
    limbs_add_masked(t, F->mod.p, F->mod.p, CT_TRUE, limbs);
    to_radix(L, L->twice_p, t, limbs);
    for (size_t j = 0; j < MAX_RADIX_LIMBS; j++) {
        L->twice_p_complement[j] = L->twice_p[j] ^ radix_mask(radix_bits);
        L->lifted[j] = L->twice_p[j] + ((limb)1 << 62) - ((limb)(j > 0) << (62 - radix_bits)) + 1;
        L->lifted_4p[j] = L->lifted[j] + L->twice_p[j];
    }
    for (size_t power = 1; power <= 2; power++) {
        modulus_power_of_two(&F->mod, t, power * n * radix_bits);
        to_radix(L, power == 1 ? L->one : L->r_squared, t, limbs);
    }
    for (size_t i = 0; i < L->vector.words; i++)
        vector_one[i] = L->one[i / F->lanes];
    L->by = make_reducer(L, &room);
    if (!has_paired_layout(L->unit, n, 1))
        return;

    L->orup_columns = takes_orup(L->unit, n, F->mod.bits) ? n - 2 : 0;
    memset(t, 0, sizeof t);
    t[0] = 1;
    t[limbs] = limbs_addmul(t, F->mod.p, F->mod.neg_inverse & radix_mask(radix_bits), limbs);
    change_radix(shifted, n + 1, radix_bits, t, limbs + 1, LIMB_BITS);
    for (unsigned halved = 0; halved < 2; halved++) {
        constants_4x2 *c = &L->for_4x2[halved];
        const size_t h = (n + 1) / 2, lanes = 8 >> halved;
        c->p = spread(&room, L->p, h, h, lanes);
        c->lifted = spread(&room, L->lifted, h, h, lanes);
        c->shifted = spread(&room, shifted + 1, h, h, lanes);
    }
}

static void dot_lane(const field *F, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                     ptrdiff_t b_step, size_t n, unsigned lane) {
    lanes_any_dot(LANES_OF(F, single), r, a, a_step, b + lane, b_step, n, true, 1);
}

const field *field_init_lanes(lane_field *L, const lane_code *code, const limb *p, size_t bits,
                              unsigned degree) {
    field *F = &L->single, *W = &L->vector;
    const vector_unit unit = L->unit = code->unit;
    const size_t n = lane_limbs_for(unit, bits, degree), limbs = modulus_limbs_for(bits);
    arena room = {(limb *)L + own_words(), (limb *)L + lane_field_size(unit, bits) / sizeof(limb)};
    limb *vector_one = arena_take(&room, 3 * n * unit.lanes);
    field_init_common(F, p, bits, limbs, n, L->one);
    field_init_common(W, p, bits, limbs, unit.lanes * n, vector_one);
    F->lanes = W->instances = unit.lanes;
    F->vector = W;
    F->simd = &L->fp.moves;
    F->curve = &L->fp.curve;
    W->curve = &x_only_routines;
    F->load = load, F->store = store;
    F->is_zero = W->is_zero = is_zero;
    F->is_within = W->is_within = is_within;
    find_constants(L, vector_one, room);
    L->dot_limit = dot_limit_for(L);
    L->terms_per_carry = (ptrdiff_t)terms_per_carry(unit, n);

    code->install_8x1(L);
    lanes_serve_single_values(F);
    lanes_complete_vector(L);
    const lane_layout *full = &L->fp.full;
    L->fp.moves =
        (simd_moves){full->gather, full->scatter, full->shuffle, dot_lane, winograd_by_dot};
    L->fp.paired = *full;
    L->fp.curve = lane_curve_routines();
    code->install_4x2(L);
    if (degree == 1)
        return F;
    lanes_init_quadratic(L, code);
    return &L->single2.fp2;
}
