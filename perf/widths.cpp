// widths [BACKEND [MOST BITS]]: shows whether users' primes run at full speed. For each number of
// limbs it times a little of an action: scalar multiplications and an isogeny. It divides that by
// what a power law predicts from the two nearest of the usual sizes.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>

#include "bench.h"

extern "C" {
#include "degree_probe.h"
}

namespace {

constexpr size_t USUAL_BITS[] = {255, 511, 1020, 2047, 4095, 8191, 9215};
constexpr int PASSES = 7;

struct Use {
    const char *name;
    unsigned degree;
    bool simdBatch;
    size_t mostBits;
};

// In microseconds. The proportions are those of CTIDH-512.
double timeOf(const backend *which, size_t bits, const Use &use) {
    engine_options options = {which, FORMULA_HYBRID, STRATEGY_OPTIMAL, 1, nullptr};
    options.simd_batch = use.simdBatch;
    Bench bench(options, bits, use.degree);
    engine *e = bench.owner.get();
    multiplier chains[2];
    multiplier_init(&chains[0], 347), multiplier_init(&chains[1], 367);
    const multiplier *const list[] = {&chains[0], &chains[1]};
    point *P[] = {bench.pair(), bench.pair()};
    const curve *E = bench.pair<curve>();
    const arena scratch = bench.scratch(curve_scratch_words(bench.F));
    double least = INFINITY;
    for (int run = 0; run < 3; run++) {
        double ms = 0;
        if (degree_probe_run(e, &ms, PHASES, 101, 1) != ENGINE_OK)
            std::abort();
        const auto start = std::chrono::steady_clock::now();
        for (size_t count : {1, 2})
            xmul(bench.F, e->costs.xmul[count - 1], P, count, E, {list, 2, nullptr}, scratch);
        const std::chrono::duration<double, std::micro> taken =
            std::chrono::steady_clock::now() - start;
        least = std::min(least, taken.count() + 1000 * ms);
    }
    return least;
}

void report(const backend *which, const Use &use, size_t mostBits) {
    std::map<size_t, size_t> bitsOf; // by limbs
    std::vector<size_t> usual;
    for (size_t bits : USUAL_BITS) {
        if (bits <= std::min(mostBits, use.mostBits)) {
            usual.push_back(backend_limbs(which, bits));
            bitsOf[usual.back()] = bits;
        }
    }
    for (size_t n = usual.front(); n < usual.back(); n++)
        bitsOf.emplace(n, n * which->limb_bits - 10 - (n > 80 ? 24 : 0));
    std::map<size_t, double> times;
    for (int pass = 0; pass < PASSES; pass++) {
        for (const auto &[n, bits] : bitsOf) {
            const double time = timeOf(which, bits, use);
            times[n] = pass == 0 ? time : std::min(times[n], time);
        }
    }
    std::printf("%s, %s: limbs, and time over the prediction\n", which->name, use.name);
    double worst = 1;
    size_t over = 0, printed = 0;
    for (size_t i = 0; i + 1 < usual.size(); i++) {
        const auto low = static_cast<double>(usual[i]), high = static_cast<double>(usual[i + 1]);
        const double power = std::log(times[usual[i + 1]] / times[usual[i]]) / std::log(high / low);
        for (size_t n = usual[i] + 1; n < usual[i + 1]; n++) {
            const double ratio =
                times[n] / (times[usual[i]] * std::pow(static_cast<double>(n) / low, power));
            std::printf("%4zu %.2f%s", n, ratio, ++printed % 10 == 0 ? "\n" : " ");
            worst = std::max(worst, ratio);
            over += ratio > 1.15 ? 1 : 0;
        }
    }
    std::printf("\nat most %.2f; %zu of %zu are above 1.15\n\n", worst, over, printed);
}

} // namespace

int main(int argc, char **argv) {
    const cpu_info cpu = cpu_here();
    const size_t mostBits = argc > 2 ? std::strtoul(argv[2], nullptr, 10) : size_t{MAX_PRIME_BITS};
    bool found = false;
    for (const backend *const *each = backends; *each != nullptr && mostBits >= 511; each++) {
        const backend *which = *each;
        const auto hasLanes = [&](size_t bits) { return which->costs(&cpu, bits, 2, 1).lanes > 1; };
        if (!which->runs_on(&cpu) || !hasLanes(512) ||
            (argc > 1 && std::strcmp(argv[1], which->name) != 0))
            continue;
        const size_t widest = hasLanes(MAX_PRIME_BITS) ? size_t{MAX_PRIME_BITS} : 4096;
        for (const Use &use : {Use{"one action", 1, false, widest},
                               Use{"a SIMD batch", 1, true, widest}, Use{"Fp2", 2, false, 1024}})
            report(which, use, mostBits);
        found = true;
    }
    if (!found)
        (void)std::fputs("usage: widths [BACKEND [MOST BITS]], for a back end with lanes that runs "
                         "here, and 511 bits or more\n",
                         stderr);
    return found ? 0 : 2;
}
