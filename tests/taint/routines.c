/* Runs a scalar back end's arithmetic in Fp and Fp2 on limbs that are marked as uninitialised, at
 * each width and shape of modulus that takes code of its own. Whole operations reach only a few.
 *
 *     taint_routines BACKEND [leak]      with "leak", it branches on a product */
#include <stdio.h>
#include <stdlib.h>

#include "operations.h"

enum { MOST_TERMS = 18 }; /* more than a wide dot product takes at once */

static volatile bool sink;

__attribute__((noinline)) static void product_that_branches(const fe *r) {
    if (r->first & 1)
        sink = true;
}

static void require_marked(const field *F, const fe *r) {
    for (size_t part = 0; part < F->words; part += F->mod.limbs) {
        limb undefined = 0;
        require(VALGRIND_GET_VBITS(r + part, &undefined, sizeof undefined) == 1 && undefined != 0,
                "the checker lost the secret");
    }
}

static void run_routines(const field *F, bool leak) {
    const ptrdiff_t w = (ptrdiff_t)F->words;
    fe *a = calloc(4 * F->words, sizeof *a), *b = a + w, *r = b + w;
    require(a != NULL, "no memory");
    (void)VALGRIND_MAKE_MEM_UNDEFINED(a, 2 * F->words * sizeof *a);

    field_binary *const binary[] = {F->add, F->sub, F->hadamard, F->mul};
    for (size_t i = 0; i < COUNT_OF(binary); i++) {
        fe_zero(F, r, 1);
        binary[i](F, r, a, b);
        require_marked(F, r);
    }
    if (leak)
        product_that_branches(r);
    fe_zero(F, r, 1);
    F->sqr(F, r, a);
    require_marked(F, r);
    const size_t lengths[] = {1, 2, 3, MOST_TERMS};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        fe_zero(F, r, 1);
        F->dot(F, r, a, 0, b, 0, lengths[i]);
        require_marked(F, r);
    }
    free(a);
}

/* Any odd modulus will do. p + 1 ends in `zeros` zero limbs. */
static void run_modulus(const backend *which, size_t bits, size_t zeros, bool leak) {
    limb p[MAX_LIMBS] = {0};
    const size_t top = (bits - 1) / LIMB_BITS;
    for (size_t i = 0; i <= top; i++)
        p[i] = i < zeros ? ~(limb)0 : 0xf123456789abcdef;
    p[top] >>= LIMB_BITS * (top + 1) - bits;
    for (unsigned degree = 1; degree <= 2; degree++) {
        void *room = calloc(1, which->size(bits));
        require(room != NULL, "no memory");
        run_routines(which->open(room, p, bits, degree), leak);
        free(room);
    }
}

int main(int argc, char **argv) {
    require(argc >= 2 && backend_named(argv[1]), "usage: taint_routines BACKEND [leak]");
    const backend *which = backend_named(argv[1]);
    const bool leak = argc > 2;
    for (size_t limbs = 4; limbs <= 33; limbs++) {
        run_modulus(which, LIMB_BITS * limbs - 1, 0, leak);
        run_modulus(which, LIMB_BITS * limbs - 40, 0, leak);
        for (size_t zeros = 1; limbs <= 13 && zeros < limbs; zeros++)
            run_modulus(which, LIMB_BITS * limbs - 5, zeros, leak);
    }
    const size_t wider[][2] = {{2047, 6}, {3071, 0}, {4095, 0}, {4095, 27}, {MAX_PRIME_BITS, 0}};
    for (size_t i = 0; i < COUNT_OF(wider); i++)
        run_modulus(which, wider[i][0], wider[i][1], leak);
    return EXIT_SUCCESS;
}
