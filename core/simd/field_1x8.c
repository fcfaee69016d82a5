#include "field_1x8.h"

#include "x_only.h"

/* The table should share the first cache with the operands. A longer product takes it in turns. */
enum { TABLE_LIMBS = 3200, FEWEST_ROWS = 2 * LIMBS_1X8 };

size_t limbs_1x8(size_t bits) {
    return (bits + SPARE_BITS_1X8 + RADIX_1X8 - 1) / RADIX_1X8;
}

size_t vectors_1x8(size_t bits) {
    return MAX((limbs_1x8(bits) + LIMBS_1X8 - 1) / LIMBS_1X8, FEWEST_VECTORS_1X8);
}

size_t tile_1x8(size_t bits) {
    static const size_t quickest_first[] = {5, 6, 4};
    if (vectors_1x8(bits) <= LARGEST_TILE_1X8)
        return vectors_1x8(bits);
    for (size_t vectors = vectors_1x8(bits);; vectors++)
        for (size_t i = 0; i < sizeof quickest_first / sizeof *quickest_first; i++)
            if (vectors % quickest_first[i] == 0)
                return quickest_first[i];
}

size_t words_1x8(size_t bits) {
    const size_t tile = tile_1x8(bits);
    return (vectors_1x8(bits) + tile - 1) / tile * tile * LIMBS_1X8;
}

static size_t most_rows(size_t bits) {
    const size_t words = words_1x8(bits);
    return MIN(words, MAX(FEWEST_ROWS, TABLE_LIMBS / words / LIMBS_1X8 * LIMBS_1X8));
}

size_t field_1x8_size(size_t bits) {
    enum { ELEMENTS = 7 };
    const size_t words = words_1x8(bits), rows = most_rows(bits);
    return sizeof(limb) * (arena_round(sizeof(field_1x8) / sizeof(limb)) +
                           (rows + 2 + ELEMENTS) * words + 2 * (rows + LIMBS_1X8));
}

/* p + 1 is a multiple of a power of 2, and row d of that over 2^(52 d). So fewer rows, taken in
 * more turns, have more zeros. */
size_t zero_vectors_1x8(size_t bits, size_t two_power) {
    const size_t vectors = vectors_1x8(bits), zeros = two_power / RADIX_1X8;
    return MIN((zeros - MIN(zeros, FEWEST_ROWS)) / LIMBS_1X8, vectors - FEWEST_VECTORS_1X8);
}

/* Each row is Montgomery's step on the one after it, whose factor is the next limb of -1/p. */
static void fill_table(field_1x8 *S, arena *room) {
    const modulus *mod = &S->F.mod;
    const size_t count = S->row_count, skipped = S->zero_vectors * LIMBS_1X8;
    const size_t width = S->vectors * LIMBS_1X8 - skipped;
    limb *rows = arena_take(room, (count + 2) * width), *top = arena_take(room, count + LIMBS_1X8);
    limb *second = arena_take(room, count + LIMBS_1X8);
    limb row[MAX_LIMBS + 1] = {1}, digits[MAX_VECTORS_1X8 * LIMBS_1X8];
    for (size_t i = count; i-- > 0;) {
        top[i] = row[0] * mod->neg_inverse & radix_mask(RADIX_1X8);
        second[i] = top[i + 1];
        row[mod->limbs] = limbs_addmul(row, mod->p, top[i], mod->limbs);
        for (size_t j = 0; j < mod->limbs; j++)
            row[j] = row[j] >> RADIX_1X8 | row[j + 1] << (LIMB_BITS - RADIX_1X8);
        change_radix(digits, S->F.words, RADIX_1X8, row, mod->limbs, LIMB_BITS);
        memcpy(rows + i * width, digits + skipped, width * sizeof *rows);
    }
    for (size_t j = 0; j < width; j++)
        rows[count * width + j] = radix_mask(RADIX_1X8) - S->p[skipped + j];
    memcpy(rows + (count + 1) * width + 1, rows + count * width, (width - 1) * sizeof *rows);
    S->rows = rows, S->fractions[0] = top, S->fractions[1] = second;
}

static limb *constant(const field *F, limb *r, const limb *integer) {
    change_radix(r, F->words, RADIX_1X8, integer, F->mod.limbs, LIMB_BITS);
    return r;
}

static void find_constants(field_1x8 *S, limb *one, arena *room) {
    const field *F = &S->F;
    limb t[MAX_LIMBS];
    S->p = constant(F, arena_take(room, F->words), F->mod.p);
    limbs_add_masked(t, F->mod.p, F->mod.p, CT_TRUE, F->mod.limbs);
    S->twice_p = constant(F, arena_take(room, F->words), t);
    modulus_power_of_two(&F->mod, t, S->n * RADIX_1X8);
    constant(F, one, t);
    modulus_power_of_two(&F->mod, t, 2 * S->n * RADIX_1X8);
    S->r_squared = constant(F, arena_take(room, F->words), t);

    limb *minus_p = arena_take(room, F->words);
    for (size_t j = 0; j < F->words; j++) /* p is odd, so the 1 does not carry */
        minus_p[j] = radix_mask(RADIX_1X8) - S->p[j] + (j == 0);
    S->minus_p = minus_p;

    const size_t lowest = F->mod.bits - MIN(F->mod.bits, (size_t)SUMMARY_BITS);
    for (size_t i = lowest; i < F->mod.bits; i++)
        S->summary_of_p |= limbs_bit(F->mod.p, i) << (i - lowest);
    S->summary_limb = lowest / RADIX_1X8;
    S->summary_shift = (unsigned)(lowest % RADIX_1X8);
}

static void load(const field *F, fe *r, const limb *plain) {
    radix_load(F, RADIX_1X8, r, plain, ((const field_1x8 *)F)->r_squared);
}

static void store(const field *F, limb *plain, const fe *a) {
    radix_store(F, RADIX_1X8, plain, a);
}

static instance_mask is_zero(const field *F, const fe *a) {
    return radix_is_zero(F, a, ((const field_1x8 *)F)->p);
}

static ct_mask is_within(const field *F, const fe *a, fe_range range) {
    return radix_is_within(F, RADIX_1X8, a, range, ((const field_1x8 *)F)->twice_p);
}

/* A term adds at most 2n halves of products to a column, and so does the reduction. The sum of the
 * tight terms must also stay below R p / 2. */
static size_t dot_limit_for(size_t bits, size_t n) {
    const size_t spare = n * RADIX_1X8 - bits - 3, by_columns = 2048 / n - 2;
    return spare < 11 ? MIN((size_t)1 << spare, by_columns) : by_columns;
}

const field *field_init_1x8(void *room, code_1x8 *code, const limb *p, size_t bits) {
    arena rest = {room, (limb *)room + field_1x8_size(bits) / sizeof(limb)};
    field_1x8 *S = (field_1x8 *)arena_take(&rest, sizeof *S / sizeof(limb));
    field *F = &S->F;
    limb *one = arena_take(&rest, 3 * words_1x8(bits));
    field_init_common(F, p, bits, modulus_limbs_for(bits), words_1x8(bits), one);
    F->load = load, F->store = store;
    F->is_zero = is_zero, F->is_within = is_within;
    F->curve = &x_only_routines;
    S->n = limbs_1x8(bits), S->vectors = vectors_1x8(bits);
    S->dot_limit = dot_limit_for(bits, S->n);
    find_constants(S, one, &rest);
    S->zero_vectors = zero_vectors_1x8(bits, F->mod.two_power);
    S->row_count = S->zero_vectors > 0 ? FEWEST_ROWS : most_rows(bits);
    fill_table(S, &rest);
    code(F);
    return F;
}
