#include <gtest/gtest.h>

#include "vectors.h"

namespace {

using Configuration = std::tuple<isomt_backend, isomt_formula, isomt_strategy, unsigned>;

const char *const backends[] = {"auto", "portable", "adx", "ifma"};

std::string nameOf(const testing::TestParamInfo<Configuration> &info) {
    const char *const formulas[] = {"hvelu", "tvelu", "svelu"};
    const char *const strategies[] = {"auto", "optimal", "parallel", "multiplicative"};
    const auto &[backend, formula, strategy, threads] = info.param;
    return std::string(backends[backend]) + "_" + formulas[formula] + "_" + strategies[strategy] +
           "_" + std::to_string(threads);
}

class Vectors : public testing::TestWithParam<Configuration> {
protected:
    void SetUp() override {
        const auto &[backend, formula, strategy, threads] = GetParam();
        if (isomt_backend_available(backend) == 0)
            GTEST_SKIP() << "this CPU cannot run the " << backends[backend] << " back end";
        ASSERT_EQ(isomt_context_set_backend(context.get(), backend), ISOMT_OK);
        ASSERT_EQ(isomt_context_set_formula(context.get(), formula), ISOMT_OK);
        ASSERT_EQ(isomt_context_set_strategy(context.get(), strategy), ISOMT_OK);
        ASSERT_EQ(isomt_context_set_threads(context.get(), threads), ISOMT_OK);
    }

    void expectAction(const ActionVector &v) {
        const Curve curve = makeCurve();
        Bytes A = toBytes(v.in);
        ASSERT_EQ(isomt_csidh_validate(context.get(), curve.get(), A.data(), A.size()), ISOMT_OK);
        ASSERT_EQ(isomt_csidh_action(context.get(), curve.get(), keyspaceNamed(v.keyspace),
                                     v.exponents.data(), v.exponents.size(), curve.get()),
                  ISOMT_OK);
        ASSERT_EQ(isomt_curve_encode(A.data(), A.size(), curve.get()), ISOMT_OK);
        EXPECT_EQ(A, toBytes(v.out)) << v.keyspace << ", " << v.note;
    }

    void expectValidation(const ValidationVector &v) {
        const auto says = [&](const char *word) { return v.note.find(word) != std::string::npos; };
        const isomt_status expected = v.valid            ? ISOMT_OK
                                      : says("singular") ? ISOMT_ERROR_SINGULAR
                                      : says("range")    ? ISOMT_ERROR_NOT_REDUCED
                                                         : ISOMT_ERROR_ORDINARY;
        EXPECT_EQ(isomt_csidh_validate(context.get(), nullptr, toBytes(v.A).data(), 64), expected)
            << v.note;
    }

    void expectIsogeny(const IsogenyVector &v) {
        Bytes codomain(64), images(128), infinite(2);
        const Bytes points = toBytes(v.x + (v.kernel << 512), 128);
        ASSERT_EQ(isomt_isogeny(context.get(), codomain.data(), images.data(), infinite.data(),
                                toBytes(v.A).data(), toBytes(v.kernel).data(), v.degree,
                                points.data(), 2, 64),
                  ISOMT_OK);
        EXPECT_EQ(codomain, toBytes(v.codomain)) << v.degree;
        EXPECT_EQ(images, toBytes(v.image, 128)) << v.degree;
        EXPECT_EQ(infinite, Bytes({0, 1}));
    }

    Context context = makeContext();
};

INSTANTIATE_TEST_SUITE_P(
    , Vectors,
    testing::Combine(testing::Values(ISOMT_BACKEND_PORTABLE, ISOMT_BACKEND_ADX, ISOMT_BACKEND_IFMA),
                     testing::Values(ISOMT_FORMULA_HVELU, ISOMT_FORMULA_TVELU, ISOMT_FORMULA_SVELU),
                     testing::Values(ISOMT_STRATEGY_OPTIMAL, ISOMT_STRATEGY_PARALLEL,
                                     ISOMT_STRATEGY_MULTIPLICATIVE),
                     testing::Values(1U, 2U, 3U, 8U)),
    nameOf);

// scripts/test-vectors runs every action in every configuration. Otherwise each configuration takes
// every ninth, and formulas and strategies rotate so that each back end and team size meets all.
TEST_P(Vectors, Pass) {
    const auto &[backend, formula, strategy, threads] = GetParam();
    const bool all = std::getenv("ISOMT_ALL_VECTORS") != nullptr;
    unsigned turn = 3 * formula + strategy + threads;
    for (const ActionVector &v : actionVectors())
        if (turn++ % 9 == 0 || all)
            expectAction(v);
    for (const ValidationVector &v : validationVectors())
        expectValidation(v);
    for (const IsogenyVector &v : isogenyVectors())
        expectIsogeny(v);
}

} // namespace
