// The choice among back ends, on CPUs that need not be this one.
#include "fixtures.h"

extern "C" {
#include "x86_features.h"
}

namespace {

cpu_info x86With(uint32_t features, bool avxIfma = false, uint32_t savedRegisters = 0xe7) {
    cpu_info cpu{};
    cpu.leaf_7[0].ebx = features | X86_AVX2 | X86_BMI2 | X86_ADX;
    cpu.leaf_7[1].eax = avxIfma ? 1U << 23 : 0;
    cpu.saved_registers = savedRegisters;
    return cpu;
}

std::string choiceFor(const cpu_info &cpu, size_t bits, workload_kind kind, unsigned workers = 1) {
    return cheapest_backend(&cpu, {bits, 2, 1, workers, kind, 0})->name;
}

class Choice : public testing::Test {
    void SetUp() override {
        const cpu_info all = x86With(~0U, true);
        for (const char *name : {"adx", "ifma", "avx-ifma", "avx512f"})
            if (backend_named(name) == nullptr || !backend_named(name)->runs_on(&all))
                GTEST_SKIP() << "this build has no " << name << " back end";
    }
};

TEST_F(Choice, TakesLanesOfIfmaWhereverTheCpuHasThem) {
    for (size_t bits : {256, 511, 1020, 2047, 9215}) {
        for (workload_kind kind : {ONE_OPERATION, MANY_OPERATIONS}) {
            EXPECT_EQ(choiceFor(x86With(~0U, true), bits, kind), "ifma");
            EXPECT_EQ(choiceFor(x86With(0, true), bits, kind), "avx-ifma");
            EXPECT_EQ(choiceFor(x86With(0), bits, kind), "adx");
        }
    }
    EXPECT_EQ(choiceFor(x86With(~0U, true), 511, COUNTING), "adx");
}

TEST_F(Choice, OnASkylakeServerTakesLanesForBatchesAndAdxForLargeTeams) {
    const cpu_info skylake = x86With(X86_AVX512F | X86_AVX512DQ | X86_AVX512VL);
    EXPECT_EQ(choiceFor(skylake, 1020, MANY_OPERATIONS, 8), "avx512f");
    EXPECT_EQ(choiceFor(skylake, 2047, ONE_OPERATION, 8), "adx");
    EXPECT_EQ(choiceFor(skylake, 9215, MANY_OPERATIONS), "adx");
}

TEST_F(Choice, TakesNoRegistersThatTheOperatingSystemLoses) {
    EXPECT_EQ(choiceFor(x86With(~0U, true, 0x07), 511, ONE_OPERATION), "avx-ifma");
    EXPECT_EQ(choiceFor(x86With(~0U, true, 0x03), 511, ONE_OPERATION), "adx");
}

// An engine for single actions hands its SIMD batches to another back end.
TEST(SoloEngines, TakeTheirOwnBackEnds) {
    engine_options options{&backend_portable, FORMULA_HYBRID, STRATEGY_OPTIMAL, 1};
    options.for_solos[1] = &backend_plain_4_lanes;
    const Engine e = makeEngine(419, options);
    EXPECT_EQ(engine_batch_lanes(e.get()), 4U);
    EXPECT_EQ(engine_solo(e.get(), 0, true)->F->instances, 4U);
    EXPECT_EQ(engine_solo(e.get(), 0, false)->F->lanes, 1U);
}

} // namespace
