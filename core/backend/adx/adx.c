/* MULX/ADX assembly for x86-64, from core/asm/x86_64. */
#include "backend.h"
#include "field_adx.h"
#include "x86_features.h"

/* MULX needs BMI2 and the carry chains need ADX; some CPUs have only the first. MemorySanitizer
 * would take all that the assembly writes for undefined. */
static bool runs_on(const cpu_info *cpu) {
#ifdef CT_MEMORY_SANITIZER
    return false;
#endif
    return has_features(cpu, X86_BMI2 | X86_ADX);
}

/* Strips add up to any width exactly. */
static bool specialised(size_t bits, unsigned degree) {
    (void)bits, (void)degree;
    return true;
}

/* The first row that serves a width counts: it serves the multiples of `step` up to `most_limbs`.
 * All are least times on a Zen 5, with dot products of 2 and 8 terms. They were multiplied by 1.09,
 * to the clock at which the other back ends were measured. */
static const struct row {
    size_t most_limbs, step, measured_at;
    routine_costs costs;
} rows[] = {
    {5, 1, 4, {1, .mul = 14, .sqr = 14, .add = 2.9, .term = 6.3, .reduce = 9.9}},
    {8, 1, 8, {1, .mul = 43, .sqr = 41, .add = 5.3, .term = 21, .reduce = 25}},
    {10, 1, 10, {1, .mul = 82, .sqr = 72, .add = 7.5, .term = 38, .reduce = 51}},
    {14, 2, 14, {1, .mul = 150, .sqr = 133, .add = 9.5, .term = 61, .reduce = 98}},
    {15, 1, 13, {1, .mul = 153, .sqr = 130, .add = 9.2, .term = 65, .reduce = 89}},
    {16, 1, 16, {1, .mul = 180, .sqr = 159, .add = 11, .term = 75, .reduce = 115}},
    {23, 1, 20, {1, .mul = 302, .sqr = 249, .add = 13, .term = 125, .reduce = 189}},
    {28, 4, 28, {1, .mul = 519, .sqr = 455, .add = 17, .term = 204, .reduce = 337}},
    {32, 16, 32, {1, .mul = 592, .sqr = 525, .add = 20, .term = 246, .reduce = 403}},
    {47, 1, 36, {1, .mul = 882, .sqr = 712, .add = 22, .term = 330, .reduce = 583}},
    {80, 16, 64, {1, .mul = 2142, .sqr = 1919, .add = 39, .term = 762, .reduce = 1567}},
    {95, 1, 79, {1, .mul = 3741, .sqr = 3201, .add = 48, .term = 1206, .reduce = 2667}},
    {SIZE_MAX, 1, 128, {1, .mul = 7913, .sqr = 7284, .add = 80, .term = 2365, .reduce = 6032}},
};

/* Three products and two reductions. Sums in registers share their call. */
static routine_costs costs_of_fused(routine_costs fp, bool in_registers) {
    routine_costs fp2 = fp;
    fp2.mul = 2 * fp.mul + fp.term + fp.add;
    fp2.sqr = 2 * fp.mul + fp.add;
    fp2.add = (in_registers ? 1.7 : 2.1) * fp.add;
    fp2.term = 3 * fp.term + 1.5 * fp.add;
    fp2.reduce = 2 * fp.reduce;
    return fp2;
}

static routine_costs costs(const cpu_info *cpu, size_t bits, size_t two_power, unsigned degree) {
    const size_t limbs = MAX(modulus_limbs_for(bits), ADX_FEWEST_LIMBS),
                 zeros = two_power / LIMB_BITS;
    const bool in_registers = limbs <= ADX_MOST_RESIDENT_LIMBS;
    const struct row *row = rows;
    while (row->most_limbs < limbs || limbs % row->step != 0)
        row++;
    routine_costs fp = costs_scaled(row->costs, (double)limbs / (double)row->measured_at, bits);
    if (!in_registers && adx_skips_zero_limbs(limbs, zeros)) {
        /* Measured. Skipping takes strips, which are slower than the blocks that it replaces. */
        const double left = 1 - 0.9 * (double)zeros / (double)limbs;
        fp = costs_skipping(fp, 1 - (limbs % 16 == 0 ? 1.15 : 1) * left);
    } else if (in_registers && degree == 2 && limbs >= 7 && zeros >= 3) {
        fp = costs_skipping(fp, 3 / (double)limbs); /* ZERO_LIMBS in adx_resident.py */
    }
    (void)cpu;
    return degree == 1 ? fp : costs_of_fused(fp, in_registers);
}

static const field *open_field(void *room, const limb *p, size_t bits, unsigned degree) {
#ifdef __x86_64__
    scalar_field *S = room;
    field_init_adx(S, p, bits);
    const field *F = scalar_field_of(S, degree);
    if (degree == 2)
        field_fuse_adx_quadratic(&S->fp2);
    return F;
#else
    (void)p, (void)bits;
    return scalar_field_of(room, degree);
#endif
}

const backend backend_adx = {
    .name = "adx",
    .number = 2,
    .needs = "BMI2 and ADX",
    .runs_on = runs_on,
    .limb_bits = LIMB_BITS,
    .spare_bits = 1,
    .specialised = specialised,
    .costs = costs,
    .size = scalar_field_size,
    .open = open_field,
};
