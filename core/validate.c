#include "validate.h"

#include "curve.h"

/* On a sound set nearly every point decides. */
enum { MAX_POINTS = 1024, MAX_DEPTH = 10 };

typedef struct order_search {
    const field *F;
    const curve *E;
    const multiplier *const *factors;
    limb order[MAX_LIMBS]; /* a divisor of the point's order */
    bool killed;           /* p + 1 is known to kill the point */
} order_search;

size_t validate_scratch_words(const field *F) {
    return (2 * MAX_DEPTH + 12) * arena_round(F->words) + curve_scratch_words(F);
}

static void multiply(const order_search *s, point *P, size_t from, size_t to, arena scratch) {
    s->F->xmul(s->F, &P, 1, s->E, s->factors + from, to - from, scratch);
}

/* Whether order^2 > 16 p. The order divides p + 1, so its square fits twice as many limbs. */
static bool beyond_hasse(const modulus *mod, const limb *order) {
    size_t n = mod->limbs;
    limb square[2 * MAX_LIMBS] = {0}, bound[2 * MAX_LIMBS] = {0};
    if (2 * limbs_bit_length_var(order, n) < mod->bits)
        return false;
    for (size_t i = 0; i < n; i++)
        square[i + n] = limbs_addmul(square + i, order, order[i], n);
    bound[n] = limbs_addmul(bound, mod->p, 16, n);
    return limbs_less(bound, square, 2 * n) != 0;
}

/* P has been multiplied by all of p + 1 but the degrees in [from, to). Looks for each of them in
 * its order, largest first, and stops at a proof. Destroys P. */
static curve_verdict search(order_search *s, point *P, size_t from, size_t to, arena scratch) {
    const field *F = s->F;
    if (point_is_infinity(F, P)) {
        s->killed = true;
        return CURVE_UNDECIDED;
    }
    if (to - from == 1) {
        if (!s->killed) {
            multiply(s, P, from, to, scratch);
            if (!point_is_infinity(F, P))
                return CURVE_ORDINARY;
            s->killed = true;
        }
        limbs_scale(s->order, s->factors[from]->value, F->mod.limbs);
        return beyond_hasse(&F->mod, s->order) ? CURVE_VALID : CURVE_UNDECIDED;
    }
    size_t middle = (from + to + 1) / 2;
    point *upper = fe_take(F, &scratch, 2);
    fe_copy(F, upper, P, 2);
    multiply(s, upper, from, middle, scratch);
    curve_verdict verdict = search(s, upper, middle, to, scratch);
    if (verdict != CURVE_UNDECIDED)
        return verdict;
    multiply(s, P, middle, to, scratch);
    return search(s, P, from, middle, scratch);
}

/* Bit 0 says whether A + 2 is a square, and bit 1 whether A - 2 is. 4C is a square here. */
static unsigned orbit_of(const field *F, const curve *E, arena scratch) {
    fe *d = fe_take(F, &scratch, 1);
    fe_sub(F, d, E, E + F->words);
    return (unsigned)((F->is_square(F, E) & 1) | (F->is_square(F, d) & 2));
}

static curve_verdict prove_supersingular(const field *F, const parameter_set *params,
                                         const multiplier *const *factors, const curve *E,
                                         arena scratch) {
    point *P = fe_take(F, &scratch, 2);
    limb x[MAX_LIMBS] = {2};
    for (; x[0] < MAX_POINTS && limbs_less(x, F->mod.p, F->mod.limbs); x[0]++) {
        order_search s = {F, E, factors, {1}, false};
        point_load(F, P, x);
        xdbl_times(F, P, E, params->two_power, scratch);
        multiply(&s, P, params->degrees, params->factor_count, scratch);
        curve_verdict verdict = search(&s, P, 0, params->degrees, scratch);
        if (verdict != CURVE_UNDECIDED)
            return verdict;
    }
    return CURVE_UNDECIDED;
}

curve_verdict validate_curve_var(const field *F, const parameter_set *params,
                                 const multiplier *const *factors, const limb *A, arena scratch) {
    if (!limbs_less(A, F->mod.p, F->mod.limbs))
        return CURVE_NOT_REDUCED;
    curve *E = fe_take(F, &scratch, 2), *start = fe_take(F, &scratch, 2);
    curve_load(F, E, A);
    if (curve_is_singular(F, E, scratch))
        return CURVE_SINGULAR;
    curve_verdict verdict = prove_supersingular(F, params, factors, E, scratch);
    if (verdict != CURVE_VALID)
        return verdict;

    limb start_A[MAX_LIMBS] = {0};
    memcpy(start_A, params->start_A, params->limbs * sizeof *start_A);
    curve_load(F, start, start_A);
    return orbit_of(F, E, scratch) == orbit_of(F, start, scratch) ? CURVE_VALID : CURVE_WRONG_ORBIT;
}
