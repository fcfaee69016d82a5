/* Between isomt's key bytes and other programs'. */
#include <stdlib.h>

#include "bsidh_keys.h"
#include "csidh_keys.h"
#include "format_layout.h"

typedef enum direction { IMPORT, EXPORT } direction;

/* A key on its way. The integers have n limbs: one more than the set's, as reductions need. */
typedef struct recoding {
    const isomt_key_type *type;
    direction way;
    size_t n;
    limb *value, *modulus, *remainder;
} recoding;

static void set_modulus(const recoding *r, const limb *integer) {
    memcpy(r->modulus, integer, (r->n - 1) * sizeof *integer);
}

static void double_mod(limb *a, const limb *p, size_t n) {
    limbs_add_masked(a, a, a, CT_TRUE, n);
    limbs_reduce_once(a, a, p, n);
}

static void halve_mod(limb *a, const limb *p, size_t n) {
    limbs_add_masked(a, a, p, ct_from_bit(a[0] & 1), n);
    limbs_halve(a, a, n);
}

/* CIRCL, highctidh and dCTIDH store A * R mod p, with R = 2^(8 * size). */
static isomt_status recode_integers(const recoding *r, uint8_t *out, size_t out_size,
                                    const uint8_t *in, size_t in_size, size_t count) {
    const isomt_key_type *type = r->type;
    const bool montgomery = type->format == ISOMT_FORMAT_CIRCL ||
                            type->format == ISOMT_FORMAT_HIGHCTIDH ||
                            type->format == ISOMT_FORMAT_DCTIDH;
    const size_t out_step = out_size / count, in_step = in_size / count;
    ct_mask reduced = CT_TRUE;
    set_modulus(r, type->params->p);
    for (size_t i = 0; i < count; i++) {
        limbs_from_bytes(r->value, r->n, in + i * in_step, in_step);
        reduced &= limbs_less(r->value, r->modulus, r->n);
        for (size_t bit = 0; montgomery && bit < 8 * in_step; bit++)
            (r->way == EXPORT ? double_mod : halve_mod)(r->value, r->modulus, r->n);
        limbs_to_bytes(out + i * out_step, out_step, r->value);
    }
    /* Any ciphertext must reach decapsulation, which rejects a bad one implicitly. Otherwise, one
     * bit: whether the key is well formed. */
    return type->kind == ISOMT_KEY_KEM_CIPHERTEXT || ct_declassify_mask(reduced)
               ? ISOMT_OK
               : ISOMT_ERROR_NOT_REDUCED;
}

/* sibc's scalars need not be reduced. */
static isomt_status recode_scalar(const recoding *r, uint8_t *out, size_t out_size,
                                  const uint8_t *in, size_t in_size) {
    const isomt_key_type *type = r->type;
    const isomt_side side = type->kind == ISOMT_KEY_KEM_SECRET ? ISOMT_SIDE_B : type->side;
    if (!is_side(side))
        return ISOMT_ERROR_ARGUMENT;
    limbs_from_bytes(r->value, r->n, in, in_size);
    if (type->format == ISOMT_FORMAT_SIKE) {
        const size_t bits = sike_scalar_bits(type->params);
        r->modulus[bits / LIMB_BITS] = (limb)1 << bits % LIMB_BITS;
        /* One bit for the whole key: whether it is well formed. */
        if (!ct_declassify_mask(limbs_less(r->value, r->modulus, r->n)))
            return ISOMT_ERROR_SCALAR_RANGE;
    }
    if (r->way == EXPORT || type->format != ISOMT_FORMAT_SIBC) {
        limbs_to_bytes(out, out_size, r->value);
        return check_scalar(r->value, type->params, side);
    }
    set_modulus(r, side_of(type->params, side)->order);
    limbs_mod(r->remainder, r->value, r->modulus, r->n);
    limbs_to_bytes(out, out_size, r->remainder);
    return ISOMT_OK;
}

/* The secret lies in the type's key space and in the format's. At least one must be known. */
static isomt_status check_keyspaces(const isomt_key_type *type, const uint8_t *secret) {
    const char *name = isomt_format_keyspace_for(type->format, type->keyspace);
    const isomt_keyspace *fixed = NULL;
    isomt_status status = name             ? isomt_keyspace_find(&fixed, type->params, name)
                          : type->keyspace ? ISOMT_OK
                                           : ISOMT_ERROR_ARGUMENT;
    if (status == ISOMT_OK && type->keyspace)
        status = type->keyspace->params == type->params ? check_in_keyspace(type->keyspace, secret)
                                                        : ISOMT_ERROR_OTHER_PARAMS;
    return status == ISOMT_OK && fixed ? check_in_keyspace(fixed, secret) : status;
}

/* CIRCL has two exponents to a byte, the first in the high nibble. */
static isomt_status recode_exponents(uint8_t *out, const uint8_t *in, size_t count,
                                     const isomt_key_type *type, direction way) {
    if (type->format != ISOMT_FORMAT_CIRCL)
        memcpy(out, in, count);
    else if (way == EXPORT)
        for (size_t i = 0; i < count; i += 2)
            out[i / 2] = (uint8_t)(in[i] << 4 | (in[i + 1] & 15));
    else
        for (size_t i = 0; i < count; i++)
            out[i] = (uint8_t)(((in[i / 2] >> (i % 2 ? 0 : 4) & 15) ^ 8) - 8);
    return check_keyspaces(type, way == EXPORT ? in : out);
}

/* dCTIDH's seed follows A, and has fewer bytes. It is public. The output is zero on entry. */
static isomt_status recode_seeded_curve(const recoding *r, uint8_t *out, size_t out_size,
                                        const uint8_t *in, size_t in_size) {
    const size_t size = integer_size(r->type->params);
    memcpy(out + size, in + size, MIN(out_size, in_size) - size);
    for (size_t i = out_size; i < in_size; i++)
        if (in[i] != 0)
            return ISOMT_ERROR_LONG_SEED;
    return recode_integers(r, out, size, in, size, 1);
}

static isomt_status recode_part(const recoding *r, uint8_t *out, size_t out_size, const uint8_t *in,
                                size_t in_size, const key_part *part) {
    switch (part->content) {
    case PART_EXPONENTS:
        return recode_exponents(out, in, part->count, r->type, r->way);
    case PART_SCALAR:
        return recode_scalar(r, out, out_size, in, in_size);
    case PART_INTEGERS:
        return recode_integers(r, out, out_size, in, in_size, part->count);
    case PART_SEEDED_CURVE:
        return recode_seeded_curve(r, out, out_size, in, in_size);
    default:
        memcpy(out, in, part->count);
        return ISOMT_OK;
    }
}

OWN_FRAME static isomt_status recode(uint8_t *output, size_t output_size,
                                     const isomt_key_type *type, const uint8_t *in,
                                     size_t input_size, direction way) {
    key_parts parts;
    isomt_status status = parts_of(&parts, type);
    if (status == ISOMT_OK)
        status =
            check_buffer(output, output_size, way == EXPORT ? parts.foreign_size : parts.own_size);
    if (status == ISOMT_OK)
        status = check_buffer(in, input_size, way == EXPORT ? parts.own_size : parts.foreign_size);
    if (status != ISOMT_OK)
        return zero_on_failure(status, output, output_size);
    const size_t n = type->params->limbs + 1, size = 3 * n * sizeof(limb) + output_size;
    limb *memory = calloc(1, size);
    if (!memory)
        return zero_on_failure(ISOMT_ERROR_MEMORY, output, output_size);
    const recoding r = {type, way, n, memory, memory + n, memory + 2 * n};
    uint8_t *result = (uint8_t *)(memory + 3 * n), *out = result; /* the output may be the input */
    for (const key_part *part = parts.at; status == ISOMT_OK && part < parts.at + parts.count;
         part++) {
        const size_t out_size = way == EXPORT ? part->foreign_size : part->own_size;
        const size_t in_size = way == EXPORT ? part->own_size : part->foreign_size;
        status = recode_part(&r, out, out_size, in, in_size, part);
        out += out_size;
        in += in_size;
    }
    if (status == ISOMT_OK)
        memcpy(output, result, output_size);
    isomt_wipe(memory, size);
    free(memory);
    return zero_on_failure(status, output, output_size);
}

isomt_status isomt_format_import(uint8_t *key, size_t key_size, const isomt_key_type *type,
                                 const uint8_t *foreign, size_t foreign_size) {
    DIT_SCOPE;
    return scrubbed(recode(key, key_size, type, foreign, foreign_size, IMPORT), SCRUB_CODING);
}

isomt_status isomt_format_export(uint8_t *foreign, size_t foreign_size, const isomt_key_type *type,
                                 const uint8_t *key, size_t key_size) {
    DIT_SCOPE;
    return scrubbed(recode(foreign, foreign_size, type, key, key_size, EXPORT), SCRUB_CODING);
}
