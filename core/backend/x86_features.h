/* The features that the x86-64 back ends look for. */
#pragma once

#include <stdbool.h>

#include "cpu_info.h"

/* In leaf 7's ebx. */
#define X86_AVX2 (1U << 5)
#define X86_BMI2 (1U << 8)
#define X86_AVX512F (1U << 16)
#define X86_AVX512DQ (1U << 17)
#define X86_ADX (1U << 19)
#define X86_AVX512IFMA (1U << 21)
#define X86_AVX512VL (1U << 31)

static inline bool has_features(const cpu_info *cpu, uint32_t features) {
    return (cpu->leaf_7[0].ebx & features) == features;
}

/* The operating system must save the registers too: those of SSE and AVX, and for AVX-512 the masks
 * and both parts of the ZMM registers. */
static inline bool has_vectors(const cpu_info *cpu, uint32_t features) {
    const uint32_t registers = features & X86_AVX512F ? 0xe6 : 0x06;
    return has_features(cpu, features) && (cpu->saved_registers & registers) == registers;
}

/* Compilers also use DQ's instructions for routines with IFMA. */
static inline bool has_avx512_ifma(const cpu_info *cpu) {
    return has_vectors(cpu, X86_AVX2 | X86_AVX512F | X86_AVX512DQ | X86_AVX512IFMA | X86_AVX512VL);
}

static inline bool has_avx_ifma(const cpu_info *cpu) {
    return has_vectors(cpu, X86_AVX2) && (cpu->leaf_7[1].eax >> 23 & 1);
}

/* Families 25 and 26 are AMD's alone. Zen 4, in the first, runs a 512-bit instruction as two
 * halves. */
static inline unsigned x86_family(const cpu_info *cpu) {
    return (cpu->leaf_1.eax >> 8 & 0xf) + (cpu->leaf_1.eax >> 20 & 0xff);
}

enum { FAMILY_OF_ZEN4 = 25, FAMILY_OF_ZEN5 = 26 };
