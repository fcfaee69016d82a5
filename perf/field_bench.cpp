// Each field kernel, at each width. `per_lane` is the cost of one product, or other operation.
#include "bench.h"

namespace {

constexpr size_t REPEATS = 64;

void addKernel(const char *name, field_kernel kernel, size_t bits) {
    onEachBackend(name, bits, [=](benchmark::State &state, Bench &bench) {
        const size_t lanes = kernel < KERNEL_INV ? bench.F->wide->lanes : 1;
        const size_t repeats = kernel < KERNEL_INV ? 16 * REPEATS : REPEATS;
        while (state.KeepRunningBatch(static_cast<int64_t>(repeats)))
            probe_kernel(bench.owner.get(), kernel, repeats);
        state.counters["per_lane"] =
            timePer(static_cast<double>(lanes * (kernel == KERNEL_DOT ? PROBE_DOT_TERMS : 1)));
    });
}

const bool registered = [] {
    for (size_t bits : {256, 512, 1024, 1792, 2048, 4096}) {
        addKernel("mul", KERNEL_MUL, bits);
        addKernel("sqr", KERNEL_SQR, bits);
        addKernel("dot8", KERNEL_DOT, bits);
        addKernel("add", KERNEL_ADD, bits);
        addKernel("inv", KERNEL_INV, bits);
        addKernel("legendre", KERNEL_LEGENDRE, bits);
    }
    return true;
}();

} // namespace
