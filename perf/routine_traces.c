/* routine_traces BACKEND BITS: traces one call of each routine, for perf/arm64-model. */
#include <stdlib.h>

#include "../tests/qemu/qemu_stepper.h"
#include "backend.h"

static const field *F;
static fe a[MAX_LIMBS], b[MAX_LIMBS], r[MAX_LIMBS];

static void nothing(void) {}

static void mul(void) {
    F->mul(F, r, a, b);
}

static void sqr(void) {
    F->sqr(F, r, a);
}

static void add(void) {
    F->add(F, r, a, b);
}

static void dot_2(void) {
    F->dot(F, r, a, 0, b, 0, 2);
}

static void dot_8(void) {
    F->dot(F, r, a, 0, b, 0, 8);
}

int main(int argc, char **argv) {
    static scalar_field room;
    void (*const routines[])(void) = {nothing, mul, sqr, add, dot_2, dot_8};
    const backend *const *which = backends;
    if (argc != 3)
        return EXIT_FAILURE;
    while (*which && strcmp((*which)->name, argv[1]) != 0)
        which++;
    const size_t bits = strtoul(argv[2], NULL, 10);
    if (!*which || bits < 3 || bits > MAX_PRIME_BITS)
        return EXIT_FAILURE;
    limb p[MAX_LIMBS] = {3}; /* no routine asks whether it is prime */
    p[(bits - 1) / LIMB_BITS] |= (limb)1 << (bits - 1) % LIMB_BITS;
    F = (*which)->open(&room, p, bits, 1);
    for (size_t i = 0; i < sizeof routines / sizeof *routines; i++)
        step_through(routines[i]);
    return EXIT_SUCCESS;
}
