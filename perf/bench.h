// What the benchmarks share. Routines take constant time, so any elements will do.
#pragma once

#include <benchmark/benchmark.h>

#include <cstring>
#include <memory>
#include <string>
#include <vector>

extern "C" {
#include "cpu.h"
#include "curve.h"
#include "isogeny.h"
#include "params.h"
#include "probes.h"
#include "simd.h"
}

// A field of an odd modulus that is CSIDH-512's prime, cut or repeated to the given size.
class Bench {
public:
    Bench(engine_options options, size_t bits, unsigned degree) : owner(nullptr, engine_destroy) {
        owner.reset(engine_create(modulusOf(bits).data(), bits, degree, options));
        F = owner->F;
    }

    // The built-in primes are a bit shorter than their names.
    Bench(const backend *which, size_t bits)
        : Bench({which, FORMULA_HYBRID, STRATEGY_OPTIMAL, 1, nullptr}, bits - 1, 1) {}

    static std::vector<limb> modulusOf(size_t bits) {
        std::vector<limb> p(limbs_for_bits(bits));
        for (size_t i = 0; i < p.size(); i++)
            p[i] = builtin_params[0]->p[i % builtin_params[0]->limbs];
        p.back() = (p.back() | limb{1} << (LIMB_BITS - 1)) >> (LIMB_BITS * p.size() - bits);
        return p;
    }

    arena scratch(size_t words) {
        words = arena_round(words + 1);
        blocks.emplace_back(static_cast<limb *>(aligned_alloc(64, words * sizeof(limb))), free);
        std::memset(blocks.back().get(), 0, words * sizeof(limb));
        return {blocks.back().get(), blocks.back().get() + words};
    }

    template <typename T = point> T *pair() {
        return reinterpret_cast<T *>(scratch(2 * F->words).next);
    }

    std::unique_ptr<engine, void (*)(engine *)> owner;
    const field *F;

private:
    std::vector<std::unique_ptr<limb, void (*)(void *)>> blocks;
};

// Registers NAME/BACKEND/BITS for each back end that runs here.
template <typename Body> void onEachBackend(const std::string &name, size_t bits, Body body) {
    const cpu_info cpu = cpu_here();
    for (const backend *const *each = backends; *each != nullptr; each++) {
        const backend *which = *each;
        if (!which->runs_on(&cpu))
            continue;
        const std::string label = name + "/" + which->name + "/" + std::to_string(bits);
        benchmark::RegisterBenchmark(label.c_str(), [=](benchmark::State &state) {
            Bench bench(which, bits);
            body(state, bench);
        });
    }
}

// A counter that shows the time of an iteration, divided by `count`.
inline benchmark::Counter timePer(double count) {
    return {count,
            static_cast<benchmark::Counter::Flags>(benchmark::Counter::kIsIterationInvariantRate |
                                                   benchmark::Counter::kInvert)};
}
