#include <utility>

#include "isogeny_run.h"

namespace {

// Weights far apart, so that a wrong count of one operation cannot hide behind another.
const routine_costs weights = {1, 1e6, 1e3, 1, 1e9, 1e12};

double takeCost(field_tally &t) {
    const auto real = [](uint64_t count) { return static_cast<double>(count); };
    const double cost = real(t.mul - t.dot_terms) * weights.mul + real(t.sqr) * weights.sqr +
                        real(t.add - t.dot_terms + t.dots) * weights.add +
                        real(t.dot_terms) * weights.term + real(t.dots) * weights.reduce;
    t = {};
    return cost;
}

TEST(CostModel, MatchesTheCountingFieldExactly) {
    field_tally tally{};
    TestField K(csidh512Prime(), &backend_portable, &tally);
    for (uint32_t karatsubaFrom : {2, 5}) {
        cost_model model{};
        model.routines = weights;
        model.karatsuba_from = karatsubaFrom;
        for (uint32_t degree : {3, 5, 7, 13, 101, 587}) {
            multiplier chain;
            multiplier_init(&chain, degree);
            const multiplier *list = &chain;
            point *P = K.pointAt(K.random());
            K.multiply(&P, 1, K.curveAt(6), {&list, 1, nullptr});
            ASSERT_EQ(takeCost(tally), cost_xmul(&model, &chain, 1));

            for (index_system ijk : everyIndexSystem(degree, 1, 15, karatsubaFrom)) {
                ijk.no_images = ijk.rows % 5 == 4;
                const uint32_t parts = 1 + ijk.rows % 3;
                double codomain = parts == 2 ? cost_xisog_powers(&model, &ijk) +
                                                   cost_xisog(&model, &ijk, parts, true)
                                             : cost_xisog(&model, &ijk, parts, false);
                double images = cost_xeval(&model, 2, parts);
                IsogenyRun run(K, ijk, 6);
                if (ijk.keeps_E_J) {
                    codomain += 2 * run.keptVectors() * cost_codomain_E_J(&model, &ijk);
                    images += 2 * run.keptVectors() * cost_point_E_J(&model, &ijk);
                }
                for (uint32_t i = 0; i < parts; i++) {
                    const TestChunk chunk(ijk, i, parts);
                    run.fill(chunk.chunk, K.pointAt(K.random()));
                    ASSERT_EQ(takeCost(tally), cost_kps(&model, &ijk, &chunk.chunk))
                        << describe(ijk);
                    const index_ranges ranges = resultant_chunk_ranges(&ijk, i, parts);
                    codomain += cost_resultant_codomain(&model, &ijk, 2, &ranges);
                    images += cost_resultant_points(&model, &ijk, 2, &ranges);
                }
                run.codomain(parts, parts == 2);
                ASSERT_EQ(takeCost(tally), codomain) << describe(ijk);
                if (!ijk.no_images) {
                    run.images({K.random(), K.random()}, parts);
                    ASSERT_EQ(takeCost(tally), images) << describe(ijk);
                }
                K.release();
            }
        }
    }
}

// Counts the vector products while the routines really run.
double vectorProducts;
lane_field uncounted;

TEST(CostModel, CountsTheProductsOfLanesExactly) {
    TestField K(419, &backend_plain_lanes);
    lane_field &L = *static_cast<lane_field *>(K.owner->room);
    field &W = L.vector;
    uncounted = L;
    W.mul = [](const field *F, fe *r, const fe *a, const fe *b) {
        vectorProducts++, uncounted.vector.mul(F, r, a, b);
    };
    L.fp.full.mul_raw = L.fp.paired.mul_raw = [](const field *F, fe *r, const fe *a, const fe *b) {
        vectorProducts++, uncounted.fp.full.mul_raw(F, r, a, b);
    };
    W.sqr = [](const field *F, fe *r, const fe *a) {
        vectorProducts++, uncounted.vector.sqr(F, r, a);
    };
    L.dots[0] = [](const lane_field *F, fe *r, const fe *a, ptrdiff_t aStep, const fe *b,
                   ptrdiff_t bStep, size_t terms, bool oneLane) {
        vectorProducts += static_cast<double>(terms);
        uncounted.dots[0](F, r, a, aStep, b, bStep, terms, oneLane);
    };
    cost_model model{};
    model.routines = {MAX_LANES, 1, 1, 0, 1, 0, 0, 0, {3, 3}};
    model.karatsuba_from = 3;
    for (const index_system &ijk : everyIndexSystem(587, MAX_LANES, 17, 3)) {
        const size_t count = 1 + ijk.blocks % 9, w = K.F->words;
        const std::vector<point *> points(count, K.pointAt(5));
        const std::vector<fe *> pairs(count, K.room(2 * w));
        const TestChunk chunk(ijk, 0, 1);
        kernel_table table = kernel_table_at(K.F, &ijk, K.room(kernel_table_words(K.F, &ijk)));
        const size_t keptWords = (count + 1) * kept_words(K.F, &ijk);
        table.kept = K.room(keptWords);
        std::fill_n(LIMBS_OF(table.kept), keptWords, 0);
        const arena scratch = K.scratch(kps_scratch_words(K.F, &ijk, &chunk.chunk) +
                                        resultant_scratch_words(K.F, &ijk));
        const index_ranges *whole = &chunk.chunk.part;
        const curve *E = K.curveAt(6);
        vectorProducts = 0;
        kps(&table, &chunk.chunk, points[0], E, scratch);
        ASSERT_EQ(std::exchange(vectorProducts, 0), cost_kps(&model, &ijk, &chunk.chunk));
        resultant_codomain(&table, pairs[0], {0, 2}, whole, scratch);
        ASSERT_EQ(std::exchange(vectorProducts, 0),
                  cost_resultant_codomain(&model, &ijk, 2, whole));
        resultant_points(&table, pairs.data(), points.data(), count, whole, scratch);
        ASSERT_EQ(vectorProducts,
                  cost_resultant_points(&model, &ijk, static_cast<uint32_t>(count), whole))
            << describe(ijk);
        K.release();
    }
}

TEST(Formulas, ChooseTheMethodsThatTheyName) {
    cost_model model;
    cost_model_init(&model, costs_of_products(1));
    EXPECT_EQ(model.karatsuba_from, 2U);
    const auto method = [&](isogeny_formula formula, uint32_t degree) {
        multiplier chain;
        multiplier_init(&chain, degree);
        return choose_index_system(&model, &chain, {methods_of(formula), 2, 1}).method;
    };
    EXPECT_EQ(method(FORMULA_VELU, 587), RESULTANT_NONE);
    EXPECT_EQ(method(FORMULA_SQRT_VELU, 3), RESULTANT_NONE);
    EXPECT_EQ(method(FORMULA_SQRT_VELU, 5), RESULTANT_TREE);
    EXPECT_EQ(method(FORMULA_SQRT_VELU, 587), RESULTANT_TREE);
    EXPECT_EQ(method(FORMULA_HYBRID, 7), RESULTANT_NONE);
    EXPECT_NE(method(FORMULA_HYBRID, 587), RESULTANT_NONE);
}

} // namespace
