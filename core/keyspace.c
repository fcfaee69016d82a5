#include "keyspace.h"

/* An exponent is lowest + stride * k, up to its bound. */
static int32_t lowest(const csidh_keyspace *keyspace, size_t degree) {
    return keyspace->style == STYLE_MCR ? 0 : -keyspace->bounds[degree];
}

static int32_t stride(const csidh_keyspace *keyspace) {
    return keyspace->style == STYLE_DUMMY_FREE ? 2 : 1;
}

uint32_t keyspace_choices(const csidh_keyspace *keyspace, size_t degree) {
    return (uint32_t)((keyspace->bounds[degree] - lowest(keyspace, degree)) / stride(keyspace) + 1);
}

random_status keyspace_sample(const csidh_keyspace *keyspace, int32_t *exponents,
                              const random_source *source) {
    const size_t n = keyspace->params->degrees;
    uint32_t limits[MAX_DEGREES] = {0}, drawn[MAX_DEGREES];
    for (size_t i = 0; i < n; i++)
        limits[i] = keyspace_choices(keyspace, i);
    random_status status = random_below(source, drawn, limits, n);
    for (size_t i = 0; status == RANDOM_OK && i < n; i++)
        exponents[i] = lowest(keyspace, i) + stride(keyspace) * (int32_t)drawn[i];
    ct_wipe(drawn, sizeof drawn);
    return status;
}

ct_mask keyspace_contains(const csidh_keyspace *keyspace, const int32_t *exponents) {
    ct_mask inside = CT_TRUE;
    for (size_t i = 0; i < keyspace->params->degrees; i++) {
        int64_t e = exponents[i], low = lowest(keyspace, i);
        inside &= ct_in_range(e, low, keyspace->bounds[i]);
        inside &= ct_is_zero((uint64_t)((e - low) & (stride(keyspace) - 1)));
    }
    return inside;
}
