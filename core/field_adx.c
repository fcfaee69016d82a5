#include "field_scalar.h"

#ifdef ISOMT_HAVE_ADX

/* asm/generate_adx.py assumes this layout. */
_Static_assert(offsetof(field, mod.neg_inverse) == 0, "layout");
_Static_assert(offsetof(field, mod.reciprocal) == 8, "layout");
_Static_assert(offsetof(field, mod.p) == 16, "layout");
_Static_assert(offsetof(field, mod.neg_p) == 536, "layout");

#define ADX_WIDTHS(WIDTH) WIDTH(4) WIDTH(5) WIDTH(8)

#define DECLARE(n)                                                                                 \
    field_binary isomt_adx_mul_##n, isomt_adx_add_##n, isomt_adx_sub_##n, isomt_adx_hadamard_##n;  \
    void isomt_adx_sqr_##n(const field *F, fe *r, const fe *a);                                    \
    field_dot isomt_adx_dot_##n;
ADX_WIDTHS(DECLARE)

#define ROW(n)                                                                                     \
    {n,                                                                                            \
     isomt_adx_mul_##n,                                                                            \
     isomt_adx_add_##n,                                                                            \
     isomt_adx_sub_##n,                                                                            \
     isomt_adx_hadamard_##n,                                                                       \
     isomt_adx_sqr_##n,                                                                            \
     isomt_adx_dot_##n},

static const struct adx_kernels {
    size_t limbs;
    field_binary *mul, *add, *sub, *hadamard;
    void (*sqr)(const field *F, fe *r, const fe *a);
    field_dot *dot;
} widths[] = {ADX_WIDTHS(ROW)};

static const struct adx_kernels *kernels_for(const limb *p, size_t p_limbs) {
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++)
        if (widths[i].limbs >= scalar_limbs_for(p, p_limbs))
            return &widths[i];
    return NULL;
}

bool field_adx_fits(const limb *p, size_t p_limbs) {
    return kernels_for(p, p_limbs) != NULL;
}

void field_init_adx(field *F, const limb *p, size_t p_limbs) {
    const struct adx_kernels *k = kernels_for(p, p_limbs);
    field_init_scalar(F, p, p_limbs, k->limbs);
    F->mul = k->mul, F->sqr = k->sqr, F->dot = k->dot;
    F->add = k->add, F->sub = k->sub, F->hadamard = k->hadamard;
}

#else

bool field_adx_fits(const limb *p, size_t p_limbs) {
    (void)p, (void)p_limbs;
    return false;
}

void field_init_adx(field *F, const limb *p, size_t p_limbs) {
    field_init_portable(F, p, p_limbs);
}

#endif
