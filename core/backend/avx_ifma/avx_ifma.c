/* Four lanes of AVX-IFMA: core/simd/routines over instructions.h. */
#include "avx_ifma.h"

#ifdef LANE_CODE
const backend backend_avx_ifma = AVX_IFMA_BACKEND("AVX-IFMA", has_avx_ifma, open_lanes);
#else
static bool never(const cpu_info *cpu) {
    return (void)cpu, false;
}

const backend backend_avx_ifma = AVX_IFMA_BACKEND(
    "AVX-IFMA, and a build for x86-64 by binutils 2.40 or Clang 16", never, open_lanes);
#endif
