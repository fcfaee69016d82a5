/* Keys from a seed, as docs/formats.md defines them. That mapping is a promise, so it shares no
 * code with the samplers, which may change, except the fixed order of dCTIDH's keys. It rejects
 * nothing, and so declassifies nothing. */
#include <stdlib.h>

#include "bsidh_keys.h"
#include "hash.h"
#include "ternary_vectors.h"

enum {
    ROOT_SIZE = 64,
    SURPLUS = 16,     /* bytes drawn beyond a modulus, for a bias below 2^-128 */
    COUNT_LIMBS = 10, /* a CTIDH batch has fewer than 2^584 keys */
};

static isomt_status hash_seed(uint8_t root[ROOT_SIZE], const char *set, const char *variant,
                              const uint8_t *seed, size_t size) {
    static const char domain[] = "isomt-seed-1";
    if (size < ISOMT_MIN_SEED_SIZE)
        return ISOMT_ERROR_SEED_SHORT;
    const hash_input inputs[] = {{domain, sizeof domain},
                                 {set, strlen(set) + 1},
                                 {variant, strlen(variant) + 1},
                                 {seed, size}};
    return seed ? shake256(root, ROOT_SIZE, inputs, 4) : ISOMT_ERROR_ARGUMENT;
}

/* Writes the root's number of that index as `size` bytes. It is below a public limit of n limbs. */
OWN_FRAME static isomt_status draw_below(uint8_t *r, size_t size, const limb *limit, size_t n,
                                         const uint8_t *root, limb index) {
    const size_t drawn_size = (limbs_bit_length_var(limit, n) + 7) / 8 + SURPLUS;
    const size_t wide = n + SURPLUS / sizeof(limb);
    limb *drawn = calloc(3 * wide, sizeof *drawn);
    if (!drawn)
        return ISOMT_ERROR_MEMORY;
    limb *reduced = drawn + wide, *wide_limit = reduced + wide;
    uint8_t *bytes = (uint8_t *)reduced, counter[4];
    limbs_to_bytes(counter, sizeof counter, &index);
    const hash_input inputs[] = {{root, ROOT_SIZE}, {counter, sizeof counter}};
    const isomt_status status = shake256(bytes, drawn_size, inputs, 2);
    memcpy(wide_limit, limit, n * sizeof *limit);
    limbs_from_bytes(drawn, wide, bytes, drawn_size);
    limbs_mod(reduced, drawn, wide_limit, wide);
    limbs_to_bytes(r, size, reduced);
    isomt_wipe(drawn, 3 * wide * sizeof *drawn);
    free(drawn);
    return status;
}

static isomt_status draw_exponent(uint8_t *exponent, const isomt_keyspace *keyspace, size_t degree,
                                  const uint8_t *root) {
    const limb bound = keyspace->bounds[degree];
    const limb below_zero = styles[keyspace->style].signs ? bound : 0;
    const limb step = styles[keyspace->style].dummies ? 1 : 2;
    const limb choices = (below_zero + bound) / step + 1;
    const isomt_status status = draw_below(exponent, 1, &choices, 1, root, degree);
    *exponent = (uint8_t)(step * *exponent - below_zero);
    return status;
}

typedef limb key_count[COUNT_LIMBS];

/* At n * (bound + 1) + m, the number of vectors of n entries with an L1 norm of at most m. */
static key_count *count_vectors(size_t size, size_t bound) {
    const size_t row = bound + 1;
    key_count *counts = calloc((size + 1) * row, sizeof *counts);
    for (size_t at = 0; counts && at < (size + 1) * row; at++) {
        if (at < row || at % row == 0) {
            counts[at][0] = 1;
            continue;
        }
        limbs_add_masked(counts[at], counts[at - 1], counts[at - row], CT_TRUE, COUNT_LIMBS);
        limbs_add_masked(counts[at], counts[at], counts[at - row - 1], CT_TRUE, COUNT_LIMBS);
    }
    return counts;
}

/* The first entry of the vector of that rank, in lexicographic order; `rests` counts the choices
 * for the others. Leaves their rank and their budget. The entry rises from -budget to budget as
 * what it leaves over rises and falls again, and that public number is the index. */
static uint8_t take_first_entry(limb *rank, int64_t *budget, key_count *rests, int64_t bound) {
    key_count less;
    ct_mask searching = CT_TRUE;
    uint64_t entry = 0, left = 0;
    for (int64_t step = 0; step <= 2 * bound; step++) {
        const bool positive = step > bound;
        const int64_t rest = positive ? 2 * bound - step : step;
        /* Masked, or GCC would count the loop by this secret in place of the step. */
        const int64_t magnitude = (int64_t)(searching & (uint64_t)*budget) - rest;
        const ct_mask tried = searching & ~ct_is_negative(magnitude - positive);
        const ct_mask here = tried & ct_from_bit(limbs_sub(less, rank, rests[rest], COUNT_LIMBS));
        limbs_select(rank, tried & ~here, less, rank, COUNT_LIMBS);
        entry |= here & (uint64_t)(positive ? magnitude : -magnitude);
        left |= here & (uint64_t)rest;
        searching &= ~here;
    }
    isomt_wipe(less, sizeof less);
    *budget = (int64_t)left;
    return (uint8_t)entry;
}

static isomt_status draw_batch(uint8_t *exponents, degree_batch batch, size_t bound,
                               const uint8_t *root) {
    uint8_t bytes[sizeof(key_count)] = {0};
    key_count rank, *counts = count_vectors(batch.size, bound);
    if (!counts)
        return ISOMT_ERROR_MEMORY;
    int64_t budget = (int64_t)bound;
    const isomt_status status =
        draw_below(bytes, sizeof bytes, counts[batch.size * (bound + 1) + bound], COUNT_LIMBS, root,
                   batch.index);
    limbs_from_bytes(rank, COUNT_LIMBS, bytes, sizeof bytes);
    isomt_wipe(bytes, sizeof bytes);
    for (size_t i = 0; status == ISOMT_OK && i < batch.size; i++)
        exponents[i] = take_first_entry(rank, &budget, counts + (batch.size - 1 - i) * (bound + 1),
                                        (int64_t)bound);
    isomt_wipe(rank, sizeof rank);
    free(counts);
    return status;
}

static isomt_status draw_wombat(uint8_t *exponents, const isomt_keyspace *keyspace,
                                degree_batch batch, const uint8_t *root) {
    const ternary_set set = ternary_set_of(keyspace, batch);
    limb count[TERNARY_LIMBS], rank[TERNARY_LIMBS] = {0};
    int32_t vector[MAX_DEGREES];
    ternary_count(count, set);
    const isomt_status status =
        draw_below((uint8_t *)rank, sizeof rank, count, TERNARY_LIMBS, root, batch.index);
    limbs_from_bytes(rank, TERNARY_LIMBS, (const uint8_t *)rank, sizeof rank);
    ternary_from_rank(vector, rank, set);
    for (size_t i = 0; i < batch.size; i++)
        exponents[i] = (uint8_t)vector[i];
    isomt_wipe(vector, sizeof vector);
    isomt_wipe(rank, sizeof rank);
    return status;
}

OWN_FRAME static isomt_status draw_exponents(uint8_t *secret, const isomt_keyspace *keyspace,
                                             const uint8_t *root) {
    isomt_status status = ISOMT_OK;
    for (degree_batch b = first_batch(keyspace); status == ISOMT_OK && b.size > 0;
         b = next_batch(keyspace, b))
        status = is_dctidh(keyspace) ? draw_wombat(secret + b.first, keyspace, b, root)
                 : styles[keyspace->style].ctidh_batches
                     ? draw_batch(secret + b.first, b, keyspace->bounds[b.first], root)
                     : draw_exponent(secret + b.first, keyspace, b.first, root);
    return status;
}

isomt_status isomt_csidh_secret_from_seed(uint8_t *secret, size_t secret_size,
                                          const isomt_keyspace *keyspace, const uint8_t *seed,
                                          size_t seed_size) {
    DIT_SCOPE;
    uint8_t root[ROOT_SIZE];
    isomt_status status = keyspace ? check_buffer(secret, secret_size, keyspace->params->degrees)
                                   : ISOMT_ERROR_ARGUMENT;
    if (status == ISOMT_OK)
        status = hash_seed(root, keyspace->params->name, keyspace->name, seed, seed_size);
    if (status == ISOMT_OK)
        status = draw_exponents(secret, keyspace, root);
    isomt_wipe(root, sizeof root);
    return scrubbed(zero_on_failure(status, secret, secret_size), SCRUB_CODING);
}

isomt_status isomt_bsidh_secret_from_seed(uint8_t *secret, size_t secret_size,
                                          const isomt_params *params, isomt_side side,
                                          const uint8_t *seed, size_t seed_size) {
    DIT_SCOPE;
    uint8_t root[ROOT_SIZE];
    isomt_status status = !params || !is_side(side) ? ISOMT_ERROR_ARGUMENT
                          : !params->sides
                              ? ISOMT_ERROR_OTHER_FAMILY
                              : check_buffer(secret, secret_size, integer_size(params));
    if (status == ISOMT_OK)
        status = hash_seed(root, params->name, side == ISOMT_SIDE_A ? "a" : "b", seed, seed_size);
    if (status == ISOMT_OK)
        status =
            draw_below(secret, secret_size, side_of(params, side)->order, params->limbs, root, 0);
    isomt_wipe(root, sizeof root);
    return scrubbed(zero_on_failure(status, secret, secret_size), SCRUB_CODING);
}
