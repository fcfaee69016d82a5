#include "fixtures.h"
#include "vectors.h"

namespace {

using Key = std::vector<int32_t>;

// Every vector within one of the bounds, so that some lie outside each key space.
std::vector<Key> everyVector(const csidh_keyspace &keyspace) {
    std::vector<Key> keys = {{}};
    for (size_t i = 0; i < keyspace.params->degrees; i++) {
        std::vector<Key> longer;
        for (const Key &key : keys)
            for (int32_t e = -keyspace.bounds[i] - 1; e <= keyspace.bounds[i] + 1; e++)
                longer.emplace_back(key).push_back(e);
        keys = longer;
    }
    return keys;
}

std::vector<Key> everyKey(const csidh_keyspace &keyspace) {
    std::vector<Key> keys;
    for (const Key &key : everyVector(keyspace))
        if (keyspace_contains(&keyspace, key.data()) != 0)
            keys.push_back(key);
    return keys;
}

TEST(KeySpaces, HoldWhatTheirStylesSayAndAreSampledEvenly) {
    const ToySet set({3, 5, 7}, {2, 1, 0});
    const std::vector<std::vector<Key>> expected = {
        {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}, {2, 0, 0}, {2, 1, 0}},
        {},
        {{-2, -1, 0}, {-2, 1, 0}, {0, -1, 0}, {0, 1, 0}, {2, -1, 0}, {2, 1, 0}}};
    EXPECT_EQ(everyKey(set.keyspaces[STYLE_MCR]), expected[STYLE_MCR]);
    EXPECT_EQ(everyKey(set.keyspaces[STYLE_OAYT]).size(), 15U);
    EXPECT_EQ(everyKey(set.keyspaces[STYLE_DUMMY_FREE]), expected[STYLE_DUMMY_FREE]);
    std::mt19937_64 generator(1);
    const random_source source = {fillFromGenerator, &generator};
    for (const csidh_keyspace &keyspace : set.keyspaces) {
        for (int32_t extreme : {INT32_MIN, INT32_MAX, 256})
            EXPECT_EQ(keyspace_contains(&keyspace, Key({extreme, 1, 0}).data()), 0U);
        const std::vector<Key> keys = everyKey(keyspace);
        std::map<Key, int> drawn;
        for (size_t i = 0; i < 1000 * keys.size(); i++) {
            Key key(3);
            ASSERT_EQ(keyspace_sample(&keyspace, key.data(), &source), RANDOM_OK);
            drawn[key]++;
        }
        EXPECT_EQ(drawn.size(), keys.size());
        for (const Key &key : keys)
            EXPECT_NEAR(drawn[key], 1000, 150);
    }
}

void expectEveryKey(const ToySet &set, const std::vector<Int> &curves, engine_options options) {
    TestGroup group(set.params, options);
    for (const csidh_keyspace &keyspace : set.keyspaces)
        for (const Key &key : everyKey(keyspace))
            for (const Int &A : curves)
                ASSERT_EQ(group.act(keyspace, key, A),
                          (OracleCurve{set.p, A}.act(set.degrees, key).A))
                    << "style " << keyspace.style << ", " << testing::PrintToString(key) << " on "
                    << A;
}

ON_EVERY_BACKEND(Action);

TEST_P(Action, AgreesWithTheOracleOnEveryKeyAndCurveOfAToyPrime) {
    const ToySet set({3, 5, 7}, {2, 2, 1});
    std::vector<Int> curves;
    for (int A = 0; A < 419; A++)
        if (!OracleCurve{set.p, A}.singular() && OracleCurve{set.p, A}.countPoints() == 420)
            curves.emplace_back(A);
    expectEveryKey(set, curves, {GetParam(), FORMULA_HYBRID, STRATEGY_OPTIMAL, 1, nullptr});
}

TEST_P(Action, AgreesWithTheOracleOnEveryKeyInEveryConfiguration) {
    const ToySet set({3, 5, 11, 19}, {2, 0, 1, 1});
    for (isogeny_formula formula : {FORMULA_HYBRID, FORMULA_VELU, FORMULA_SQRT_VELU})
        for (strategy_kind strategy :
             {STRATEGY_OPTIMAL, STRATEGY_PARALLEL, STRATEGY_MULTIPLICATIVE})
            for (unsigned workers : {1, 2, 3, 8})
                expectEveryKey(set, {0}, {GetParam(), formula, strategy, workers, nullptr});
}

TEST_P(Action, ClearsACofactorThatSharesADegree) {
    expectEveryKey(ToySet({3, 5, 7}, {2, 1, 1}, 4, {3}), {0},
                   {GetParam(), FORMULA_HYBRID, STRATEGY_PARALLEL, 2, nullptr});
}

TEST(PlainLanes, PassAKnownAnswerInEachStyle) {
    const std::vector<ActionVector> vectors = actionVectors();
    for (unsigned workers : {1, 2, 3}) {
        const ActionVector &v = vectors.at(6 * workers - 1);
        TestGroup group(*builtin_params[0],
                        {BACKEND_PLAIN_LANES, FORMULA_HYBRID, STRATEGY_PARALLEL, workers, nullptr});
        EXPECT_EQ(group.validate(v.in), CURVE_VALID);
        EXPECT_EQ(group.act(*keyspaceNamed(v.keyspace), v.exponents, v.in), v.out) << v.keyspace;
    }
}

TEST_P(Action, LeavesItsWorkingMemoryWiped) {
    const csidh_keyspace &keyspace = builtin_params[0]->keyspaces[0];
    TestGroup group(*builtin_params[0],
                    {GetParam(), FORMULA_HYBRID, STRATEGY_PARALLEL, 2, nullptr});
    group.act(keyspace, Key(74, 1), 0);
    const engine &e = *group.owner;
    ASSERT_GT(e.memory_words, 0U);
    EXPECT_NE(limbs_is_zero(e.memory, e.memory_words), 0U);
}

} // namespace
