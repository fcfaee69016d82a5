#include "field_adx.h"

/* adx_syntax.py assumes this layout. */
_Static_assert(offsetof(field, mod.neg_inverse) == 0, "layout");
_Static_assert(offsetof(field, mod.reciprocal) == 8, "layout");
_Static_assert(offsetof(field, mod.p) == 16, "layout");
_Static_assert(offsetof(field, mod.neg_p) == 16 + 8 * MAX_LIMBS, "layout");
_Static_assert(offsetof(field, mod.limbs) == 16 + 16 * MAX_LIMBS, "layout");

/* The widths that adx_resident.py holds in registers. */
#define ADX_WIDTHS(WIDTH) WIDTH(4) WIDTH(5) WIDTH(6) WIDTH(7) WIDTH(8)

typedef struct arithmetic {
    field_binary *mul, *add, *sub, *hadamard;
    field_unary *sqr;
    field_dot *dot;
} arithmetic;

#define DECLARE_IN(prefix, n)                                                                      \
    field_binary prefix##mul_##n, prefix##add_##n, prefix##sub_##n, prefix##hadamard_##n;          \
    field_unary prefix##sqr_##n;                                                                   \
    field_dot prefix##dot_##n;
#define DECLARE(n) DECLARE_IN(isomt_adx_, n) DECLARE_IN(isomt_adx_fp2_, n)
ADX_WIDTHS(DECLARE)

#define ARITHMETIC(prefix, n)                                                                      \
    {prefix##mul_##n,      prefix##add_##n, prefix##sub_##n,                                       \
     prefix##hadamard_##n, prefix##sqr_##n, prefix##dot_##n}
#define ROW(n) [n] = {ARITHMETIC(isomt_adx_, n), ARITHMETIC(isomt_adx_fp2_, n)},
/* By limbs, and then by degree. */
static const arithmetic resident[ADX_MOST_RESIDENT_LIMBS + 1][2] = {ADX_WIDTHS(ROW)};

static void use_quickest(field *F) {
    if (F->mod.limbs > ADX_MOST_RESIDENT_LIMBS) {
        field_use_adx_wide(F);
        return;
    }
    const arithmetic *with = &resident[F->mod.limbs][F->degree - 1];
    F->mul = with->mul, F->sqr = with->sqr, F->dot = with->dot;
    F->add = with->add, F->sub = with->sub, F->hadamard = with->hadamard;
}

void field_init_adx(scalar_field *S, const limb *p, size_t bits) {
    field_init_portable(S, p, bits, MAX(modulus_limbs_for(bits), ADX_FEWEST_LIMBS));
    use_quickest(&S->fp);
}

void field_fuse_adx_quadratic(quadratic_field *Q) {
    use_quickest(&Q->fp2);
}
