// Scalar multiplication of one point and of two. `xmul_1_wide` does without the split table.
#include "bench.h"

namespace {

void multiply(benchmark::State &state, Bench &bench, size_t points) {
    const parameter_set *params = builtin_params[0];
    std::vector<multiplier> chains(20);
    std::vector<const multiplier *> list(chains.size());
    for (size_t i = 0; i < chains.size(); i++) {
        multiplier_init(&chains[i], params->factors[20 + i]);
        list[i] = &chains[i];
    }
    point *P[] = {bench.pair(), bench.pair()};
    const curve *E = bench.pair();
    const arena scratch = bench.scratch(curve_scratch_words(bench.F));
    while (state.KeepRunning())
        bench.F->xmul(bench.F, P, points, E, list.data(), list.size(), scratch);
    limb product[MAX_LIMBS];
    state.counters["per_bit"] =
        timePer(static_cast<double>(multiply_out(product, list.data(), list.size())));
}

const bool registered = [] {
    for (size_t bits : {512, 1024}) {
        onEachBackend("xmul_1", bits, [](auto &state, auto &bench) { multiply(state, bench, 1); });
        onEachBackend("xmul_1_wide", bits, [](auto &state, auto &bench) {
            bench.owner->lanes.single.narrow = &bench.owner->lanes.wide;
            multiply(state, bench, 1);
        });
        onEachBackend("xmul_2", bits, [](auto &state, auto &bench) { multiply(state, bench, 2); });
    }
    return true;
}();

} // namespace
