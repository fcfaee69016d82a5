#include "limbs.h"

limb limbs_scale(limb *r, limb factor, size_t n) {
    return limbs_addmul(r, r, factor - 1, n);
}

size_t limbs_bit_length_var(const limb *a, size_t n) {
    while (n > 0 && a[n - 1] == 0)
        n--;
    return n == 0 ? 0 : n * LIMB_BITS - (size_t)__builtin_clzll(a[n - 1]);
}

void limbs_from_bytes(limb *r, size_t n, const uint8_t *bytes, size_t size) {
    memset(r, 0, n * sizeof *r);
    for (size_t i = 0; i < size; i++)
        r[i / 8] |= (limb)bytes[i] << (8 * (i % 8));
}

void limbs_to_bytes(uint8_t *bytes, size_t size, const limb *a) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(a[i / 8] >> (8 * (i % 8)));
}
