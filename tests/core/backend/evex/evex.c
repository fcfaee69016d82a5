/* The descriptor of avx-ifma for tests and timings. */
#include "avx_ifma.h"
#include "cpu.h"

extern const lane_code lane_code_avx_evex;

static bool runs_on(const cpu_info *cpu) {
    return has_avx_ifma(cpu) || has_avx512_ifma(cpu);
}

static const field *open_field(void *room, const limb *p, size_t bits, unsigned degree) {
    const cpu_info cpu = cpu_here();
    return has_avx512_ifma(&cpu) ? field_init_lanes(room, &lane_code_avx_evex, p, bits, degree)
                                 : open_lanes(room, p, bits, degree);
}

const backend backend_avx_ifma = AVX_IFMA_BACKEND("AVX-IFMA or AVX-512 IFMA", runs_on, open_field);
