#include "isogeny_run.h"

namespace {

// Each run of an index system is cut differently from the one before.
void expectEveryIndexSystem(TestField &K, const OracleCurve &E, const Int &kernel, uint32_t degree,
                            const std::vector<MaybeX> &xs, uint32_t longestJ, uint32_t &turn) {
    const Int codomain = E.codomain(kernel, degree).A;
    std::vector<MaybeX> images;
    images.reserve(xs.size());
    for (const MaybeX &x : xs)
        images.push_back(x ? E.image(kernel, degree, *x) : x);
    for (index_system ijk : everyIndexSystem(degree, K.F->lanes, longestJ, 2)) {
        turn++;
        ijk.karatsuba_from += turn % 2 * 3;
        const uint32_t kpsChunks = 1 + turn % 3 * 2, chunks = 1 + turn % 5;
        ijk.no_images = turn % 11 == 0;
        IsogenyRun run(K, ijk, E.A);
        for (uint32_t i = 0; i < kpsChunks; i++)
            run.fill(TestChunk(ijk, i, kpsChunks).chunk, K.pointAt(kernel));
        ASSERT_EQ(run.codomain(chunks, turn % 7 < 3), codomain) << describe(ijk);
        ASSERT_TRUE(ijk.no_images || run.images(xs, chunks) == images) << describe(ijk);
        K.release();
    }
}

ON_EVERY_BACKEND(Isogenies);

// Every curve over the field, ordinary ones too, with every kernel of odd prime order on it or on
// its twist; and for the first few, every point.
TEST_P(Isogenies, AgreeWithTheOracleOnEveryKernelOfToyCurves) {
    TestField K(59, GetParam());
    std::vector<MaybeX> everyPoint = {MaybeX()};
    for (int x = 0; x < 59; x++)
        everyPoint.emplace_back(x);
    uint32_t turn = 0, largest = 0;
    for (int A = 0; A < 59; A++) {
        const OracleCurve E{K.p, A};
        for (int x = 1; x < 59 && !E.singular(); x++) {
            const auto degree = static_cast<uint32_t>(E.order(x));
            if (degree == 2 || mpz_probab_prime_p(Int(degree).get_mpz_t(), 5) == 0)
                continue;
            largest = std::max(largest, degree);
            expectEveryIndexSystem(K, E, x, degree, everyPoint, 4, turn);
        }
    }
    EXPECT_EQ(largest, 17U);
}

TEST_P(Isogenies, AgreeWithTheOracleInEveryIndexSystemAt512Bits) {
    TestField K(csidh512Prime(), GetParam());
    const OracleCurve E{K.p, 6};
    uint32_t turn = 0;
    for (uint32_t degree : {3, 5, 7, 11, 13, 37, 97, 257, 587}) {
        const Int kernel = E.kernelOf(degree, turn % 2 == 1);
        std::vector<MaybeX> xs = {K.random(), E.multiply(kernel, 2), MaybeX(), Int(1), Int(0)};
        while (xs.size() < 11)
            xs.emplace_back(K.random());
        xs.resize(1 + degree % 11);
        expectEveryIndexSystem(K, E, kernel, degree, xs, 20, turn);
    }
}

// The largest candidate is over twice the smallest, so some surplus multiples break.
TEST_P(Isogenies, HideTheirDegreeWithAnyNumberOfMaskedRows) {
    TestField K(csidh512Prime(), GetParam());
    const OracleCurve E{K.p, 6};
    const uint32_t least = 23, most = 73;
    for (uint32_t degree : {least, 29U, 47U, most}) {
        const Int kernel = E.kernelOf(degree, false), x = K.random();
        const Int codomain = E.codomain(kernel, degree).A;
        const std::vector<MaybeX> image = {E.image(kernel, degree, x)};
        const uniform_chain secret = uniform_chain_for(degree);
        for (index_system ijk : everyIndexSystem(least, K.F->lanes, 5, 2)) {
            const uint32_t last =
                ijk.method == RESULTANT_MATRIX ? most / 2 / row_span(&ijk) : ijk.rows;
            for (ijk.degree = most, ijk.least = least; ijk.rows <= last; ijk.rows++) {
                const uint32_t chunks = 1 + ijk.rows % 3;
                IsogenyRun run(K, ijk, E.A);
                run.hide(&secret);
                for (uint32_t i = 0; i < chunks; i++)
                    run.fill(TestChunk(ijk, i, chunks).chunk, K.pointAt(kernel));
                ASSERT_EQ(run.codomain(chunks, false), codomain) << describe(ijk);
                ASSERT_EQ(run.images({x}, chunks), image) << describe(ijk);
                K.release();
            }
        }
    }
}

} // namespace
