#include <cmath>

#include "configurations.h"

namespace {

Bytes encode(const isomt_params *params, const Curve &curve) {
    Bytes A(isomt_params_element_size(params));
    EXPECT_EQ(isomt_curve_encode(A.data(), A.size(), curve.get()), ISOMT_OK);
    return A;
}

Curve curveAt(isomt_context *context, const isomt_params *params, const Int &value) {
    Curve curve = makeCurve(params);
    const Bytes A = toBytes(value, isomt_params_element_size(params));
    EXPECT_EQ(isomt_csidh_validate(context, curve.get(), A.data(), A.size()), ISOMT_OK);
    return curve;
}

void expectAction(isomt_context *context, const ActionVector &v,
                  const isomt_params *params = csidh512(), bool vartime = false) {
    const Curve curve = curveAt(context, params, v.in);
    const std::vector<int32_t> &e = v.exponents;
    ASSERT_EQ(
        vartime ? isomt_csidh_action_vartime(context, curve.get(), e.data(), e.size(), curve.get())
                : isomt_csidh_action(context, curve.get(), keyspaceNamed(v.keyspace, params),
                                     e.data(), e.size(), curve.get()),
        ISOMT_OK);
    EXPECT_EQ(encode(params, curve), toBytes(v.out, isomt_params_element_size(params)))
        << v.keyspace << ", " << v.note;
}

void expectValidation(isomt_context *context, const ValidationVector &v,
                      const isomt_params *params = csidh512()) {
    const auto says = [&](const char *word) { return v.note.find(word) != std::string::npos; };
    const isomt_status expected = v.valid ? ISOMT_OK
                                  : says("orbit") || says("floor") || says("on the surface")
                                      ? ISOMT_ERROR_WRONG_ORBIT
                                  : says("singular")                ? ISOMT_ERROR_SINGULAR
                                  : says("range") || says("plus p") ? ISOMT_ERROR_NOT_REDUCED
                                                                    : ISOMT_ERROR_ORDINARY;
    const Bytes A = toBytes(v.A, isomt_params_element_size(params));
    EXPECT_EQ(isomt_csidh_validate(context, nullptr, A.data(), A.size()), expected) << v.note;
}

IN_EVERY_CONFIGURATION(CsidhVectors);

TEST_P(CsidhVectors, Pass) {
    const Context context = configured(csidh512());
    // The key spaces that are not named after a style are only other bounds for the same code.
    for (const char *file : {"csidh-512", "ctidh-512"})
        for (const ActionVector &v : actionVectors(file))
            if (takesNextVector(v.keyspace == isomt_keyspace_style(keyspaceNamed(v.keyspace))))
                expectAction(context.get(), v);
    for (const ValidationVector &v : validationVectors())
        expectValidation(context.get(), v);
    for (const IsogenyVector &v : isogenyVectors())
        expectIsogeny(context.get(), v);
}

using SetAndBackend = std::tuple<const char *, isomt_backend>;

class OtherSetVectors : public testing::TestWithParam<SetAndBackend> {
protected:
    void SetUp() override {
        const auto &[file, backend] = GetParam();
        params = setNamed(file[1] == 't' ? "csidh" + std::string(file).substr(5) : file);
        context = makeContext(params);
        const bool fastest = isomt_context_backend(context.get()) == backend;
        if (isomt_context_set_backend(context.get(), backend) != ISOMT_OK)
            GTEST_SKIP() << "this CPU cannot run the " << isomt_backend_name(backend)
                         << " back end";
        // Roughly an action's time, where CSIDH-512's on lanes is 1.
        const double slowness[] = {0, 12, 4, 1, 2, 3, 4};
        const double cost = std::pow(static_cast<double>(isomt_params_bits(params)) / 512, 2) *
                            slowness[backend] *
                            (std::string(file).rfind("ctidh", 0) == 0 ? 0.5 : 1);
        const bool all = thoroughness() > (fastest ? 0 : 1);
        const double budget = all ? HUGE_VAL : thoroughness() > 0 ? 60 : fastest ? 56 : 24;
        affordable = budget / cost;
        if (affordable < 0.015)
            GTEST_SKIP() << "one validation would take seconds; scripts/test-long runs it";
    }

    // Evenly spaced ones, the last among them.
    template <typename Vector>
    std::vector<Vector> shareOf(const std::vector<Vector> &all, double count) const {
        const auto step =
            static_cast<size_t>(std::ceil(static_cast<double>(all.size()) / std::min(count, 1e3)));
        std::vector<Vector> share;
        for (size_t i = (all.size() - 1) % step; i < all.size(); i += step)
            share.push_back(all[i]);
        return share;
    }

    const isomt_params *params = nullptr;
    Context context{nullptr, isomt_context_destroy};
    double affordable = 0; // actions
};

INSTANTIATE_TEST_SUITE_P(, OtherSetVectors,
                         testing::Combine(testing::Values("csidh-510-surface", "ctidh-512",
                                                          "csidh-1024", "ctidh-1024", "csidh-1792",
                                                          "csidh-2048", "ctidh-2048", "csidh-4096",
                                                          "secsidh-4095", "secsidh-6143",
                                                          "secsidh-8191", "secsidh-9215"),
                                          testing::ValuesIn(listedBackends())),
                         [](const testing::TestParamInfo<SetAndBackend> &info) {
                             std::string name = std::get<0>(info.param);
                             std::replace(name.begin(), name.end(), '-', '_');
                             return name + "_" + identifierOf(std::get<1>(info.param));
                         });

TEST_P(OtherSetVectors, Pass) {
    const char *file = std::get<0>(GetParam());
    std::vector<ValidationVector> curves = validationVectors(file);
    std::reverse(curves.begin(), curves.end()); // so that every share has a public key
    for (const ValidationVector &v : shareOf(curves, 4 * affordable))
        expectValidation(context.get(), v, params);
    if (affordable < 0.2) // an action would take seconds
        return;
    size_t turn = 0;
    for (const ActionVector &v : shareOf(actionVectors(file), affordable)) {
        const unsigned teams[] = {2, 1, 3, 8};
        ASSERT_EQ(isomt_context_set_threads(context.get(), teams[turn++ % 4]), ISOMT_OK);
        expectAction(context.get(), v, params);
    }
}

TEST(Variants, PassTheVectorsUnderSimbaAndWithPublicExponents) {
    const Context context = makeContext();
    size_t turn = 0;
    for (const ActionVector &v : actionVectors()) {
        ASSERT_EQ(isomt_context_set_strategy(context.get(), turn++ % 2 == 0
                                                                ? ISOMT_STRATEGY_SIMBA
                                                                : ISOMT_STRATEGY_SIMBA_OPTIMAL),
                  ISOMT_OK);
        expectAction(context.get(), v, csidh512(), v.keyspace.rfind("simba", 0) != 0);
    }
}

TEST(Variants, PassTheSurfacesVectorsByEveryCodomainMethod) {
    const isomt_params *params = setNamed("csidh-510-surface");
    const Context context = makeContext(params);
    for (isomt_codomain method :
         {ISOMT_CODOMAIN_EDWARDS, ISOMT_CODOMAIN_MONTGOMERY, ISOMT_CODOMAIN_TWO_TORSION}) {
        ASSERT_EQ(isomt_context_set_codomain(context.get(), method), ISOMT_OK);
        for (const ActionVector &v : actionVectors("csidh-510-surface"))
            expectAction(context.get(), v, params);
    }
    EXPECT_EQ(isomt_context_set_codomain(makeContext().get(), ISOMT_CODOMAIN_TWO_TORSION),
              ISOMT_ERROR_NOT_ON_SURFACE);
}

TEST(ManyActions, PassTheVectorsOnAnyTeamAndFailTogether) {
    const Context context = makeContext();
    for (const auto &[name, threads] :
         {std::pair{"ctidh", 1U}, {"oayt", 2U}, {"mcr", 3U}, {"dummy-free", 8U}}) {
        std::vector<ActionVector> vectors;
        for (size_t copies = 0; copies < (threads < 3 ? 3U : 1U); copies++)
            for (const ActionVector &v : actionVectors(threads == 1 ? "ctidh-512" : "csidh-512"))
                if (v.keyspace == name)
                    vectors.push_back(v);
        std::vector<Curve> owners;
        std::vector<isomt_curve *> curves;
        std::vector<int32_t> exponents;
        for (const ActionVector &v : vectors) {
            curves.push_back(owners.emplace_back(curveAt(context.get(), csidh512(), v.in)).get());
            exponents.insert(exponents.end(), v.exponents.begin(), v.exponents.end());
        }
        const auto act = [&, keyspace = keyspaceNamed(name)] {
            return isomt_csidh_action_many(context.get(), curves.data(), keyspace, exponents.data(),
                                           74, curves.data(), curves.size());
        };
        ASSERT_EQ(isomt_context_set_threads(context.get(), threads), ISOMT_OK);
        ASSERT_EQ(act(), ISOMT_OK);
        for (size_t i = 0; i < vectors.size(); i++)
            EXPECT_EQ(encode(csidh512(), owners[i]), toBytes(vectors[i].out))
                << name << ", " << vectors[i].note;
        exponents.back() = 100;
        EXPECT_EQ(act(), ISOMT_ERROR_OUTSIDE_KEYSPACE);
        EXPECT_EQ(isomt_curve_encode(Bytes(64).data(), 64, curves[0]), ISOMT_ERROR_EMPTY_CURVE);
    }
}

} // namespace
