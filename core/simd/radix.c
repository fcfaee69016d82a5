#include "radix.h"

void change_radix(limb *r, size_t n, unsigned bits, const limb *a, size_t a_limbs,
                  unsigned a_bits) {
    for (size_t i = 0; i < n; i++) {
        size_t from = i * bits / a_bits;
        const unsigned skipped = (unsigned)(i * bits % a_bits);
        limb value = from < a_limbs ? a[from] >> skipped : 0;
        for (unsigned filled = a_bits - skipped; filled < bits && ++from < a_limbs;
             filled += a_bits)
            value |= a[from] << filled;
        r[i] = value & radix_mask(bits);
    }
}

void radix_load(const field *F, unsigned radix_bits, fe *r, const limb *plain,
                const limb *r_squared) {
    change_radix(LIMBS_OF(r), F->words, radix_bits, plain, F->mod.plain_limbs, LIMB_BITS);
    F->mul(F, r, r, (const fe *)r_squared);
}

void radix_store(const field *F, unsigned radix_bits, limb *plain, const fe *a) {
    fe *t = FE_ON_STACK(F, 1);
    fe_zero(F, t, 1);
    t->first = 1;
    fe_mul(F, t, a, t); /* below 2p */
    limb integer[MAX_LIMBS];
    change_radix(integer, F->mod.limbs, LIMB_BITS, LIMBS_OF(t), F->words, radix_bits);
    limbs_reduce_once(integer, integer, F->mod.p, F->mod.limbs);
    memcpy(plain, integer, F->mod.plain_limbs * sizeof *plain);
}

/* A tight 0 is 0 or p. */
instance_mask radix_is_zero(const field *F, const fe *a, const limb *p) {
    const size_t n = F->words / F->instances;
    instance_mask zeros = {0};
    for (unsigned i = 0; i < F->instances; i++) {
        limb from_zero = 0, from_p = 0;
        for (size_t j = 0; j < n; j++) {
            from_zero |= LIMBS_OF(a)[j * F->instances + i];
            from_p |= LIMBS_OF(a)[j * F->instances + i] ^ p[j];
        }
        zeros = mask_or(zeros, mask_for_instance(i, ct_is_zero(from_zero) | ct_is_zero(from_p)));
    }
    return zeros;
}

ct_mask radix_is_within(const field *F, unsigned radix_bits, const fe *a, fe_range range,
                        const limb *twice_p) {
    const size_t n = F->words / F->instances;
    limb uncarried = 0;
    int64_t all_below = -1;
    for (unsigned i = 0; i < F->instances; i++) {
        int64_t borrow = 0;
        for (size_t j = 0; j < n; j++) {
            const limb x = LIMBS_OF(a)[j * F->instances + i];
            uncarried |= x >> radix_bits;
            borrow = (int64_t)(x - (twice_p[j] << (range == LOOSE)) + (limb)borrow) >> radix_bits;
        }
        all_below &= borrow;
    }
    return ct_is_zero(uncarried) & ct_is_negative(all_below);
}
