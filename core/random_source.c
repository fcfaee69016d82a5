#include "random_source.h"

#include "elligator.h"

enum { SHORTEST_DRAW = 32, WORDS_PER_DRAW = 64 };

/* The one rejection bit of a sampler: it depends on the random bytes alone, and says nothing of
 * the value that is accepted in the end. */
static bool rejected(ct_mask mask) {
    return ct_declassify_mask(mask);
}

/* Fills at least SHORTEST_DRAW bytes, so that a source stuck on one byte is told from chance. */
static random_status draw(const random_source *source, uint8_t *bytes, size_t size) {
    if (source->fill(source->state, bytes, size) != 0)
        return RANDOM_FAILED;
    uint64_t differences = 0;
    for (size_t i = 1; i < size; i++)
        differences |= (uint64_t)(bytes[i] ^ bytes[0]);
    return rejected(ct_is_zero(differences)) ? RANDOM_STUCK : RANDOM_OK;
}

/* Lemire's method: the high half of word * limit, unless the low half is below 2^32 mod limit. */
random_status random_below(const random_source *source, uint32_t *r, const uint32_t *limits,
                           size_t count) {
    uint8_t bytes[4 * WORDS_PER_DRAW];
    random_status status = RANDOM_OK;
    limb product = 0;
    for (size_t done = 0, used = 0; done < count; used++) {
        if (used % WORDS_PER_DRAW == 0)
            status = draw(source, bytes, sizeof bytes);
        if (status == RANDOM_OK && used > done + MAX_REJECTIONS)
            status = RANDOM_STUCK;
        if (status != RANDOM_OK)
            break;
        limbs_from_bytes(&product, 1, bytes + 4 * (used % WORDS_PER_DRAW), 4);
        product *= limits[done];
        limb low = product & UINT32_MAX, threshold = (0 - limits[done]) % limits[done];
        if (!rejected(limbs_less(&low, &threshold, 1)))
            r[done++] = (uint32_t)(product >> 32);
    }
    ct_wipe(bytes, sizeof bytes);
    ct_wipe(&product, sizeof product);
    return status;
}

random_status random_elligator_input(const random_source *source, const field *F, limb *u) {
    uint8_t bytes[MAX_LIMBS * sizeof(limb)];
    const size_t bits = F->mod.bits, size = (bits + 7) / 8;
    const size_t drawn = size < SHORTEST_DRAW ? SHORTEST_DRAW : size;
    random_status status = RANDOM_OK;
    for (int tries = 0; status == RANDOM_OK; tries++) {
        status = tries < MAX_REJECTIONS ? draw(source, bytes, drawn) : RANDOM_STUCK;
        if (status != RANDOM_OK)
            break;
        bytes[size - 1] &= (uint8_t)(0xff >> (8 * size - bits));
        limbs_from_bytes(u, F->mod.limbs, bytes, size);
        if (!rejected(~elligator_accepts(F, u)))
            break;
    }
    ct_wipe(bytes, drawn);
    return status;
}
