// The model is deterministic, so its figures can be tested.
#include <isomt/lab.h>

#include <cmath>

#include "configurations.h"

namespace {

void addGraph(void *ms, const isomt_graph *graph) {
    *static_cast<double *>(ms) += graph->serial_ms + graph->modelled_ms;
}

struct DryRun {
    const char *set, *keyspace;
    isomt_backend backend;

    // Of a public key, planning included.
    double ms(isomt_strategy strategy, unsigned threads) const {
        const isomt_params *params = setNamed(set);
        const Context owner = makeContext(params);
        isomt_context *context = owner.get();
        Bytes secret(isomt_key_size(params, ISOMT_KEY_SECRET)),
            key(isomt_key_size(params, ISOMT_KEY_PUBLIC));
        double total = 0;
        EXPECT_EQ(isomt_context_emulate_backend(context, backend), ISOMT_OK);
        EXPECT_EQ(isomt_context_set_strategy(context, strategy), ISOMT_OK);
        EXPECT_EQ(isomt_context_set_threads(context, threads), ISOMT_OK);
        EXPECT_EQ(isomt_context_set_dry_run(context, 1), ISOMT_OK);
        EXPECT_EQ(isomt_context_set_seed(context, key.data(), 1), ISOMT_OK);
        EXPECT_EQ(isomt_context_set_observer(context, addGraph, &total), ISOMT_OK);
        if (keyspace == nullptr)
            EXPECT_EQ(isomt_bsidh_public_key(context, key.data(), key.size(), ISOMT_SIDE_A,
                                             secret.data(), secret.size()),
                      ISOMT_OK);
        else
            EXPECT_EQ(isomt_csidh_public_key(context, key.data(), key.size(),
                                             keyspaceNamed(keyspace, params), secret.data(),
                                             secret.size()),
                      ISOMT_OK);
        EXPECT_EQ(isomt_context_workers(context), 1U);
        return total;
    }
};

class Model : public testing::TestWithParam<isomt_backend> {
    void SetUp() override {
        if (isomt_backend_available(GetParam()) == 0)
            GTEST_SKIP() << "this CPU cannot run the " << isomt_backend_name(GetParam())
                         << " back end";
    }
};

INSTANTIATE_TEST_SUITE_P(, Model, testing::Values(ISOMT_BACKEND_ADX, ISOMT_BACKEND_IFMA),
                         [](const auto &info) { return identifierOf(info.param); });

TEST_P(Model, FindsTheParallelStrategyNeverWorseThanItsBaselines) {
    std::vector<unsigned> teams = {2, 3, 8, 64};
    if (thoroughness() > 0)
        teams.insert(teams.end(), {4, 5, 6, 7, 12, 16, 24, 32, 48});
    for (const DryRun r : {DryRun{"csidh-512", "oayt", GetParam()},
                           {"csidh-512", "mcr", GetParam()},
                           {"csidh-512", "ctidh", GetParam()},
                           {"bsidh-p253", nullptr, GetParam()}}) {
        for (unsigned threads : teams) {
            const double ours = r.ms(ISOMT_STRATEGY_PARALLEL, threads);
            EXPECT_LE(ours, r.ms(ISOMT_STRATEGY_OPTIMAL, threads)) << r.set << " on " << threads;
            EXPECT_LE(ours, r.ms(ISOMT_STRATEGY_PER_CURVE, threads)) << r.set << " on " << threads;
        }
    }
}

// Each pair is what some CPU has to choose from.
TEST(AutoBackend, IsWithinATenthOfTheBestBySimulation) {
    std::vector<DryRun> runs = {
        {"csidh-512", "ctidh"}, {"bsidh-p253", nullptr}, {"sidh-p434", nullptr}};
    if (thoroughness() > 0)
        runs.insert(runs.end(),
                    {{"csidh-512", "oayt"}, {"csidh-1024", "ctidh"}, {"csidh-2048", "ctidh"}});
    for (DryRun r : runs) {
        for (unsigned threads : {1, 2, 8}) {
            const auto estimate = [&] {
                return isomt_backend_estimate(r.backend, setNamed(r.set), threads);
            };
            r.backend = ISOMT_BACKEND_ADX;
            const double scalar = r.ms(ISOMT_STRATEGY_AUTO, threads), scalarEstimate = estimate();
            for (isomt_backend b :
                 {ISOMT_BACKEND_IFMA, ISOMT_BACKEND_AVX_IFMA, ISOMT_BACKEND_AVX512F}) {
                r.backend = b;
                if (isomt_backend_name(b) == nullptr)
                    continue;
                const double lanes = r.ms(ISOMT_STRATEGY_AUTO, threads);
                EXPECT_LE(estimate() < scalarEstimate ? lanes : scalar,
                          1.1 * std::min(lanes, scalar))
                    << r.set << " on " << threads << " with " << isomt_backend_name(b);
            }
        }
    }
}

TEST(AutoBackend, HasTheLeastEstimateOfThoseThatRun) {
    const Context context = makeContext();
    for (unsigned threads : {1, 2, 64}) {
        ASSERT_EQ(isomt_context_set_dry_run(context.get(), 1), ISOMT_OK);
        ASSERT_EQ(isomt_context_set_threads(context.get(), threads), ISOMT_OK);
        const isomt_params *params = setNamed("csidh-512");
        const unsigned team = isomt_context_threads(context.get());
        EXPECT_EQ(isomt_backend_estimate(isomt_context_backend(context.get()), params, team), 1);
        EXPECT_EQ(isomt_backend_estimate(isomt_context_batch_backend(context.get()), params,
                                         ISOMT_IN_A_BATCH),
                  1);
        for (isomt_backend b : listedBackends())
            EXPECT_GE(isomt_backend_estimate(b, params, team),
                      isomt_backend_available(b) != 0 ? 1 : 0.01);
    }
    EXPECT_EQ(isomt_backend_estimate(ISOMT_BACKEND_AUTO, setNamed("csidh-512"), 1), 0);
    EXPECT_EQ(isomt_backend_estimate(ISOMT_BACKEND_PORTABLE, nullptr, 1), 0);
}

TEST(PerCurveStrategy, PassesTheVectors) {
    const Context context = makeContext();
    ASSERT_EQ(isomt_context_set_strategy(context.get(), ISOMT_STRATEGY_PER_CURVE), ISOMT_OK);
    const std::vector<ActionVector> vectors = actionVectors();
    for (const auto &[threads, index] :
         {std::pair{2U, 5}, {3U, 11}, {8U, 17}}) { // one in each style
        const ActionVector &v = vectors.at(index);
        const Curve curve = makeCurve();
        Bytes A = toBytes(v.in);
        ASSERT_EQ(isomt_context_set_threads(context.get(), threads), ISOMT_OK);
        ASSERT_EQ(isomt_csidh_validate(context.get(), curve.get(), A.data(), 64), ISOMT_OK);
        ASSERT_EQ(isomt_csidh_action(context.get(), curve.get(), keyspaceNamed(v.keyspace),
                                     v.exponents.data(), 74, curve.get()),
                  ISOMT_OK);
        ASSERT_EQ(isomt_curve_encode(A.data(), 64, curve.get()), ISOMT_OK);
        EXPECT_EQ(A, toBytes(v.out));
    }
}

TEST(Costs, AreSetByNameWithinTheirRangeAndBelongToABackEnd) {
    const Context owner = makeContext();
    isomt_context *context = owner.get();
    double ns = -1;
    for (size_t i = 0; isomt_cost_name(i) != nullptr; i++) {
        for (double wrong : {-1.0, 2 * ISOMT_MAX_COST, std::nan("")})
            EXPECT_EQ(isomt_context_set_cost(context, isomt_cost_name(i), wrong),
                      ISOMT_ERROR_ARGUMENT);
        EXPECT_EQ(isomt_context_set_cost(context, isomt_cost_name(i), 7.0 + double(i)), ISOMT_OK);
    }
    for (size_t i = 0; isomt_cost_name(i) != nullptr; i++) {
        EXPECT_EQ(isomt_context_cost(context, &ns, isomt_cost_name(i)), ISOMT_OK);
        EXPECT_EQ(ns, 7.0 + double(i));
    }
    EXPECT_EQ(isomt_context_set_cost(context, "mul", 0), ISOMT_ERROR_ARGUMENT);
    EXPECT_EQ(isomt_context_cost(context, &ns, "no such"), ISOMT_ERROR_ARGUMENT);
    EXPECT_EQ(ns, 0);
    const bool changes = isomt_context_backend(context) != ISOMT_BACKEND_PORTABLE;
    EXPECT_EQ(isomt_context_set_backend(context, ISOMT_BACKEND_PORTABLE), ISOMT_OK);
    EXPECT_EQ(isomt_context_cost(context, &ns, "mul"), ISOMT_OK);
    EXPECT_EQ(ns != 7, changes);
}

} // namespace
