#include "field_arm64.h"

_Static_assert(offsetof(field, mod.neg_inverse) == 0 && offsetof(field, mod.reciprocal) == 8 &&
                   offsetof(field, mod.p) == 16,
               "arm64_syntax.py assumes this layout");

#define RESIDENT_WIDTHS(WIDTH) WIDTH(4) WIDTH(5) WIDTH(6) WIDTH(7) WIDTH(8)

#define DECLARE(n)                                                                                 \
    field_binary isomt_arm64_mul_##n, isomt_arm64_add_##n, isomt_arm64_sub_##n,                    \
        isomt_arm64_hadamard_##n;                                                                  \
    field_unary isomt_arm64_sqr_##n;                                                               \
    field_dot isomt_arm64_dot_##n;
RESIDENT_WIDTHS(DECLARE)

#define USE(n)                                                                                     \
    case n:                                                                                        \
        F->mul = isomt_arm64_mul_##n, F->sqr = isomt_arm64_sqr_##n, F->dot = isomt_arm64_dot_##n;  \
        F->add = isomt_arm64_add_##n, F->sub = isomt_arm64_sub_##n;                                \
        F->hadamard = isomt_arm64_hadamard_##n;                                                    \
        break;

void field_init_arm64(scalar_field *S, const limb *p, size_t bits) {
    field *F = &S->fp;
    field_init_portable(S, p, bits, MAX(modulus_limbs_for(bits), (size_t)ARM64_LEAST_LIMBS));
    switch (F->mod.limbs) {
        RESIDENT_WIDTHS(USE)
    default:
        field_use_arm64_strips(F);
    }
}
