// A fixture for each combination of back end, formula, strategy and team size in the public API.
#pragma once

#include <gtest/gtest.h>

#include "vectors.h"

// 0 in scripts/test, 1 in scripts/test-long, and 2 in scripts/test-vectors.
inline long thoroughness() {
    const char *level = std::getenv("ISOMT_ALL_VECTORS");
    return level != nullptr ? std::strtol(level, nullptr, 10) : 0;
}

// A back end's name, as the name of a test may hold it.
inline std::string identifierOf(isomt_backend backend) {
    std::string name = isomt_backend_name(backend);
    std::replace(name.begin(), name.end(), '-', '_');
    return name;
}

inline std::vector<isomt_backend> listedBackends() {
    std::vector<isomt_backend> all;
    while (isomt_backend_at(all.size()) != ISOMT_BACKEND_AUTO)
        all.push_back(isomt_backend_at(all.size()));
    return all;
}

using Configuration = std::tuple<isomt_backend, isomt_formula, isomt_strategy, unsigned>;

class InConfiguration : public testing::TestWithParam<Configuration> {
public:
    static std::string nameOf(const testing::TestParamInfo<Configuration> &info) {
        const char *const formulas[] = {"hvelu", "tvelu", "svelu"};
        const char *const strategies[] = {"auto", "optimal", "parallel", "multiplicative"};
        const auto &[backend, formula, strategy, threads] = info.param;
        return identifierOf(backend) + "_" + formulas[formula] + "_" + strategies[strategy] + "_" +
               std::to_string(threads);
    }

protected:
    void SetUp() override {
        const auto &[backend, formula, strategy, threads] = GetParam();
        turn = 3 * formula + strategy + (thoroughness() > 0 ? threads : 9 * std::min(threads, 4U));
        if (isomt_backend_available(backend) == 0)
            GTEST_SKIP() << "this CPU cannot run the " << isomt_backend_name(backend)
                         << " back end";
    }

    void TearDown() override {
        EXPECT_TRUE(taken > 0 || IsSkipped()) << "this configuration checked no vector";
    }

    static Context configured(const isomt_params *params) {
        const auto &[backend, formula, strategy, threads] = GetParam();
        Context context = makeContext(params);
        EXPECT_EQ(isomt_context_set_backend(context.get(), backend), ISOMT_OK);
        EXPECT_EQ(isomt_context_set_formula(context.get(), formula), ISOMT_OK);
        EXPECT_EQ(isomt_context_set_strategy(context.get(), strategy), ISOMT_OK);
        EXPECT_EQ(isomt_context_set_threads(context.get(), threads), ISOMT_OK);
        return context;
    }

    // The slow vectors are dealt in turn to a back end's 36 configurations, so a suite needs at
    // least 36. In the quick suite each back end meets each vector once. scripts/test-long deals
    // them more often, and gives them all to the default formula with the parallel strategy.
    bool hasNextTurn() {
        const auto &[backend, formula, strategy, threads] = GetParam();
        if (thoroughness() == 0)
            return turn++ % 36 == 0;
        const bool usual = formula == ISOMT_FORMULA_HVELU && strategy == ISOMT_STRATEGY_PARALLEL;
        const bool slow = backend == ISOMT_BACKEND_PORTABLE && thoroughness() < 2;
        return turn++ % (slow ? 18 : 9) == 0 || (usual && (!slow || threads == 2));
    }

    // scripts/test-vectors takes the `essential` ones in every configuration.
    bool takesNextVector(bool essential = false) {
        const bool takes = hasNextTurn() || (thoroughness() > 1 && essential);
        taken += takes ? 1 : 0;
        return takes;
    }

    // Also pushes the kernel's own point. Elements take 64 bytes.
    static void expectIsogeny(isomt_context *context, const IsogenyVector &v) {
        Bytes codomain(64), images(128), infinite(2);
        const Bytes points = toBytes(v.x + (v.kernel << 512), 128);
        ASSERT_EQ(isomt_isogeny(context, codomain.data(), images.data(), infinite.data(),
                                toBytes(v.A).data(), toBytes(v.kernel).data(), v.degree,
                                points.data(), 2, 64),
                  ISOMT_OK);
        EXPECT_EQ(codomain, toBytes(v.codomain)) << v.degree;
        EXPECT_EQ(images, toBytes(v.image, 128)) << v.degree;
        EXPECT_EQ(infinite, Bytes({0, 1}));
    }

private:
    unsigned turn = 0, taken = 0;
};

#define IN_EVERY_CONFIGURATION(suite)                                                              \
    typedef InConfiguration suite;                                                                 \
    INSTANTIATE_TEST_SUITE_P(                                                                      \
        , suite,                                                                                   \
        testing::Combine(                                                                          \
            testing::ValuesIn(listedBackends()),                                                   \
            testing::Values(ISOMT_FORMULA_HVELU, ISOMT_FORMULA_TVELU, ISOMT_FORMULA_SVELU),        \
            testing::Values(ISOMT_STRATEGY_OPTIMAL, ISOMT_STRATEGY_PARALLEL,                       \
                            ISOMT_STRATEGY_MULTIPLICATIVE),                                        \
            testing::Values(1U, 2U, 3U, 8U)),                                                      \
        InConfiguration::nameOf)
