// The 8x1-way and 4x2-way routines on raw limbs, at the ends of their stated bounds.
#include "fixtures.h"
#include "vectors.h"

namespace {

using Values = std::vector<Int>;

class LaneRoutines {
public:
    LaneRoutines(const Int &prime, const backend *which, unsigned degree = 1)
        : K(prime, which, nullptr, degree), p(prime), L(static_cast<lane_field *>(K.owner->room)),
          full(&L->fp.full), n(L->single.words), radix(L->unit.radix_bits),
          inverseOfR(inverse(Int(1) << (radix * n), p)) {}

    // The largest value below the bound, the largest whose lower limbs are all ones, and others.
    Values below(const Int &bound) {
        const Int ones = (Int(1) << (mpz_sizeinbase(bound.get_mpz_t(), 2) - 1)) - 1;
        const Int top = bound >> (radix * (n - 1)) << (radix * (n - 1));
        Values values = {bound - 1, ones, top > 0 ? top - 1 : p - 1, 0,
                         p,         1,    bound - 1 - K.random(),    K.random()};
        std::rotate(values.begin(), values.begin() + turn++ / 2 % 8, values.end());
        return values;
    }

    // Single values in a row.
    template <typename T = fe> T *singles(const Values &values) {
        limb *limbs = K.room<limb>(values.size() * n);
        for (size_t at = 0; at < values.size() * n; at++)
            limbs[at] = Int(values[at / n] >> (radix * (at % n))).get_ui() & radix_mask(radix);
        return reinterpret_cast<T *>(limbs);
    }

    // Its limbs must have carried.
    Int valueOf(const fe *single) const {
        Int value = 0;
        for (size_t j = n; j-- > 0;) {
            EXPECT_LE(single[j].first, radix_mask(radix));
            value = (value << radix) + single[j].first;
        }
        return value;
    }

    fe *pack(const lane_layout *layout, const Values &values) {
        std::vector<const fe *> list;
        for (const Int &value : values)
            list.push_back(singles({value}));
        fe *r = K.room(2 * layout->words);
        layout->gather(&L->single, r, list.data(), layout->values);
        return r;
    }

    // Each lane is below bound * p, in carried limbs, and is congruent to what is expected.
    template <typename Expected>
    void expect(const lane_layout *layout, const fe *a, int bound, const char *what,
                Expected expected) {
        std::vector<fe *> lanes(layout->values);
        std::generate(lanes.begin(), lanes.end(), [&] { return K.room(n); });
        layout->scatter(&L->single, lanes.data(), a, layout->values);
        for (unsigned lane = 0; lane < layout->values; lane++) {
            const Int value = valueOf(lanes[lane]);
            ASSERT_LT(value, bound * p) << what << " mod " << p;
            ASSERT_EQ(mod(value - expected(lane), p), 0) << what << " mod " << p;
        }
    }

    void products() {
        const field *W = K.F->vector;
        const Values a = below(4 * p), b = turn % 3 == 0 ? a : below(4 * p);
        fe *x = pack(full, a), *y = pack(full, b);
        fe_mul(W, y, x, y);
        expect(full, y, 2, "mul", [&](unsigned i) -> Int { return a[i] * b[i] * inverseOfR; });
        fe_sqr(W, x, x);
        expect(full, x, 2, "sqr", [&](unsigned i) -> Int { return a[i] * a[i] * inverseOfR; });
    }

    void sums() {
        const field *W = K.F->vector;
        const Values a = below(2 * p);
        turn += turn / 16;
        const Values b = below(2 * p);
        fe *x = pack(full, a), *y = pack(full, b), *r = pack(full, a);
        const auto sum = [&](unsigned i) -> Int { return a[i] + b[i]; };
        const auto difference = [&](unsigned i) -> Int { return a[i] - b[i]; };
        fe_add(W, r, x, y);
        expect(full, r, 2, "add", sum);
        fe_sub(W, r, x, y);
        expect(full, r, 2, "sub", difference);
        fe_hadamard(W, r, x, y);
        expect(full, r, 4, "hadamard", sum);
        expect(full, r + W->words, 4, "hadamard", difference);
    }

    void mixes(const lane_layout *layout) {
        const Values a = below(4 * p), b = below(4 * p), c = below(2 * p);
        const auto source = [&](unsigned i) -> Int {
            return i < layout->values ? a[i] * b[i] * inverseOfR : c[i - layout->values];
        };
        std::vector<std::array<unsigned, 3>> lanes;
        lane_mix how{};
        for (unsigned i = 0; i < layout->values; i++) {
            const auto pick = [&](unsigned limit) {
                return static_cast<unsigned>(random() % limit);
            };
            const auto [first, second, sign] = lanes.emplace_back(
                std::array{pick(2 * layout->values), pick(2 * layout->values), pick(3)});
            how.first |= lane_map_entry(i, first);
            how.second |= lane_map_entry(i, second);
            how.used |= lane_map_entry(i, sign != 1 ? 0xff : 0);
            how.minus |= lane_map_entry(i, sign == 0 ? 0xff : 0);
        }
        fe *raw = pack(layout, a);
        layout->mul_raw(K.F, raw, raw, pack(layout, b));
        lane_mix alone{};
        for (unsigned i = 0; i < layout->values; i++)
            alone.first |= lane_map_entry(i, i);
        fe *carried = pack(layout, a);
        layout->mix(K.F, carried, raw, raw, &alone);
        expect(layout, carried, 2, "mul_raw", source);
        fe *squares = pack(layout, a);
        layout->sqr_raw(K.F, squares, squares);
        layout->mix(K.F, squares, squares, squares, &alone);
        expect(layout, squares, 2, "sqr_raw",
               [&](unsigned i) -> Int { return a[i] * a[i] * inverseOfR; });
        layout->mix(K.F, raw, raw, pack(layout, c), &how);
        expect(layout, raw, 4, "mix", [&](unsigned i) -> Int {
            return source(lanes[i][0]) + (static_cast<int>(lanes[i][2]) - 1) * source(lanes[i][1]);
        });
    }

    void dots(size_t terms) {
        const field *W = K.F->vector;
        const Values a = below(2 * p);
        const auto lane = static_cast<unsigned>(
            std::max_element(a.begin(), a.begin() + full->values) - a.begin());
        fe *x = pack(full, a), *r = pack(full, a);
        W->dot(W, r, x, 0, x, 0, terms);
        expect(full, r, 2, "dot",
               [&](unsigned i) -> Int { return terms * a[i] * a[i] * inverseOfR; });
        lanes_dot(K.F, r, x, 0, x, 0, terms, lane);
        expect(full, r, 2, "dot_lane",
               [&](unsigned i) -> Int { return terms * a[i] * a[lane] * inverseOfR; });
    }

    void winogradDot(fe *r, const fe *a, const fe *b, size_t terms, unsigned lane) {
        const field *F = &L->single2.fp2, *W = F->vector;
        fe *ofA = K.room(W->words), *ofB = K.room(W->words);
        winograd_correction(W, ofA, a, 0, terms);
        winograd_correction(W, ofB, b, 0, terms);
        const winograd_terms given = {a, ofA, b, ofB, 0, 0, terms, lane};
        F->simd->winograd(F, r, &given, K.scratch((terms + 1) * W->words));
    }

    // Each part is 0, or as large as it can be, so that the real part meets both its ends.
    void quadraticDots(size_t terms, bool winograd = false) {
        const field *W = &L->vector;
        const Int scale = terms * inverseOfR * inverse(Int(1) << (winograd ? radix : 0), p);
        const Values large = below(2 * p), zero(MAX_LANES);
        for (unsigned pattern = 0; pattern < 16; pattern++) {
            const auto part = [&](unsigned k) { return (pattern >> k & 1) != 0 ? large : zero; };
            const Values a0 = part(0), a1 = part(1), b0 = part(2), b1 = part(3);
            fe *a = pack(full, a0), *b = pack(full, b0), *r = pack(full, zero);
            fe_copy(W, a + W->words, pack(full, a1), 1);
            fe_copy(W, b + W->words, pack(full, b1), 1);
            for (const int lane : {-1, static_cast<int>(pattern % full->values)}) {
                const auto of = [&](unsigned i) { return lane < 0 ? i : unsigned(lane); };
                if (lane < 0 && winograd)
                    continue;
                if (winograd)
                    winogradDot(r, a, b, terms, lane);
                else if (lane < 0)
                    fe_dot(&L->vector2.fp2, r, a, 0, b, 0, terms);
                else
                    lanes_dot(&L->single2.fp2, r, a, 0, b, 0, terms, lane);
                expect(full, r, 2, "real part", [&](unsigned i) -> Int {
                    return scale * (a0[i] * b0[of(i)] - a1[i] * b1[of(i)]);
                });
                expect(full, r + W->words, 2, "imaginary part", [&](unsigned i) -> Int {
                    return scale * (a0[i] * b1[of(i)] + a1[i] * b0[of(i)]);
                });
            }
        }
    }

    TestField K;
    const Int p;
    const lane_field *L;
    const lane_layout *full;
    const size_t n;
    const unsigned radix;
    const Int inverseOfR;
    unsigned turn = 0;
    std::mt19937 random{1};
};

// Montgomery's method needs no prime. For each width that has routines of its own, and for some
// that take strips: the largest and the smallest modulus, and the largest that have a fifth spare
// bit, with the least and the greatest -1/p mod B.
Values extremeModuli(const backend *which) {
    const unsigned radix = which->limb_bits, widest = MAX_RADIX_LIMBS * radix - WIDE_SPARE_BITS;
    Values moduli = {419, (Int(1) << 246) - 1, csidh512Prime(), (Int(1) << 4096) - 1};
    const bool plain = which->number < 0; // slow, and has one routine for all rows
    for (unsigned limbs = FEWEST_LIMBS; limbs < 80; limbs += limbs < (plain ? 12 : 50) ? 1 : 7) {
        const Int limit = Int(1) << (radix * limbs - SPARE_BITS);
        moduli.insert(moduli.end(),
                      {limit - 1, limit + 1, limit / 2 - 1, limit / 2 - (Int(1) << radix) + 1});
    }
    // Each cut of Karatsuba's, even and uneven, up to the widest.
    for (unsigned bits : {1035U, 20 * radix - 5, 80 * radix - 3, 110 * radix - 20, 139 * radix,
                          std::min<unsigned>(widest, MAX_PRIME_BITS)})
        moduli.push_back((Int(1) << bits) - (Int(1) << radix) + 1);
    // Around each number of zero limbs in p + 1 at which a routine changes its method. The limbs
    // above them are all ones, or have no pattern.
    gmp_randclass generator(gmp_randinit_mt);
    const std::pair<unsigned, unsigned> shapes[] = {
        {610, 259},   {610, 260},   {751, 372},   {1020, 260}, {1020, 700},  {2047, 275},
        {2047, 387},  {2047, 520},  {2047, 1990}, {3000, 300}, {4095, 1728}, {4156, 2200},
        {6143, 3776}, {8191, 4992}, {9215, 5440}, {9216, 270}, {9216, 9182}};
    for (const auto &[bits, twos] : shapes) {
        const Int top = Int(1) << (bits - twos - 1);
        const Int odd =
            bits % 2 == 0 ? Int(2 * top - 1) : Int(generator.get_z_range(top) | top | 1);
        if (bits <= widest)
            moduli.push_back((odd << twos) - 1);
    }
    return moduli;
}

using Lanes = OnBackend;
INSTANTIATE_TEST_SUITE_P(, Lanes, testing::ValuesIn(backendsWithLanes()), backendName);
INSTANTIATE_TEST_SUITE_P(OtherUnits, Lanes,
                         testing::Values(&backend_plain_4_lanes, &backend_plain_28_bits),
                         backendName);

TEST_P(Lanes, RoutinesAgreeWithGmpAtTheirBoundsInEveryWidth) {
    for (const Int &p : extremeModuli(GetParam())) {
        LaneRoutines routines(p, GetParam());
        for (int round = 0; round < (routines.n <= 20 ? 40 : 4) && !HasFailure(); round++) {
            routines.products();
            routines.sums();
            routines.mixes(routines.full);
            routines.mixes(&routines.L->fp.paired);
            routines.K.release();
        }
    }
}

TEST_P(Lanes, TheLongestDotProductsAgreeWithGmpInEveryWidth) {
    for (const Int &p : extremeModuli(GetParam())) {
        LaneRoutines routines(p, GetParam());
        // Wide products have no limit but their value's, and carry after so many terms.
        const size_t carries = routines.L->terms_per_carry;
        const size_t limit =
            std::min(routines.L->dot_limit,
                     takes_wide_products(routines.L->unit, routines.n, &routines.L->by) ? carries
                                                                                        : SIZE_MAX);
        for (size_t terms : {size_t{1}, (limit - 1) / 2 + 1, limit, limit + 1, 3 * limit + 2})
            routines.dots(terms);
    }
}

TEST_P(Lanes, TheLongestDotProductsOfFp2AgreeWithGmp) {
    for (const Int &p : extremeModuli(GetParam())) {
        if (p > Int(1) << (12UL * GetParam()->limb_bits))
            continue;
        LaneRoutines routines(p, GetParam(), 2);
        const size_t limit = std::min<size_t>(routines.L->dot_limit, 200);
        for (size_t terms : {size_t{1}, limit / 2, limit / 2 + 1, 2 * limit + 1})
            routines.quadraticDots(terms);
        for (size_t terms : {2, 3, MAX_WINOGRAD_TERMS - 1, +MAX_WINOGRAD_TERMS})
            if (routines.L->karatsuba.winograd != nullptr)
                routines.quadraticDots(terms, true);
    }
}

TEST_P(Lanes, CurveRoutinesAgreeWithTheOracleInEveryKindOfWidth) {
    multiplier chain;
    multiplier_init(&chain, 587);
    const multiplier *list = &chain;
    for (unsigned bits : {256, 257, 400, 515, 516, 600, 1020, 1100, 1500, 2047}) {
        Int p = Int(1) << (bits - 1);
        mpz_nextprime(p.get_mpz_t(), p.get_mpz_t());
        TestField K(p, GetParam());
        const OracleCurve E{p, K.random()};
        for (size_t count : {1, 2}) {
            const Int x = K.random();
            const limb k = chain.value;
            point *P[] = {K.pointAt(x), K.pointAt(x)}, *Q[] = {K.pointAt(x), K.pointAt(x)};
            K.multiply(P, count, K.curveAt(E.A), {&list, 1, nullptr});
            K.F->curve->ladder(K.F, Q, count, K.curveAt(E.A), {&k, 11, false}, K.scratch());
            EXPECT_EQ(K.affineX(P[count - 1]), E.multiply(x, 587)) << bits;
            EXPECT_EQ(K.affineX(Q[count - 1]), E.multiply(x, 587)) << bits;
        }
    }
}

// Montgomery's formulas need no prime: (X : Z) is compared with a ladder's, by cross products. The
// coordinates are the extremes of the routines' test, so the first squares meet those.
TEST_P(Lanes, ChainsAgreeWithLaddersOnExtremeLimbsInEveryPairedWidth) {
    multiplier chain;
    multiplier_init(&chain, 5);
    const multiplier *list = &chain;
    const limb five = 5;
    for (const Int &p : extremeModuli(GetParam())) {
        LaneRoutines routines(p, GetParam());
        TestField &K = routines.K;
        for (int round = 0; round < (routines.n <= 20 ? 16 : routines.n <= 50 ? 4 : 0); round++) {
            const size_t count = 1 + round % 2, n = routines.n;
            const Values v = routines.below(2 * p);
            const curve *E = routines.singles<curve>({K.random(), K.random()});
            point *P[] = {routines.singles<point>({v[0], v[1]}),
                          routines.singles<point>({v[2], v[6]})};
            point *Q[] = {routines.singles<point>({v[0], v[1]}),
                          routines.singles<point>({v[2], v[6]})};
            xmul(K.F, XMUL_BY_DACS, P, count, E, {&list, 1, nullptr}, K.scratch());
            K.F->curve->ladder(K.F, Q, count, E, {&five, 3, false}, K.scratch());
            for (size_t i = 0; i < count; i++) {
                const Int X = routines.valueOf(&P[i]->X), Z = routines.valueOf(&P[i]->X + n);
                ASSERT_LT(std::max(X, Z), 2 * p);
                ASSERT_NE(mod(X, p) + mod(Z, p) + (mod(v[2 * i], p) == 0 ? 1 : 0), 0);
                ASSERT_EQ(
                    mod(X * routines.valueOf(&Q[i]->X + n) - Z * routines.valueOf(&Q[i]->X), p), 0)
                    << p;
            }
            K.release();
        }
    }
}

// Both ladders compute the same polynomials, so even the projective coordinates agree. The 4x2-way
// layout's first products meet the extreme values.
TEST_P(Lanes, TheFusedLadderOfFp2AgreesWithSingleValuesOnExtremeLimbs) {
    const limb k = 0b101101;
    size_t tried = 0;
    for (const Int &p : extremeModuli(GetParam())) {
        LaneRoutines routines(p, GetParam(), 2);
        const field *F = &routines.L->single2.fp2;
        const size_t n = routines.n, words = curve_scratch_words(F);
        for (int round = 0; round < (n <= 10 ? 32 : n <= 50 ? 2 : 0); round++, tried++) {
            const Values v = routines.below(2 * p), w = routines.below(2 * p);
            const Values points = {v[0], v[round % 2], w[0], v[3], v[6], w[1],
                                   v[2], w[7],         w[0], v[1], v[5], w[6]};
            const curve *E = routines.singles<curve>({v[0], v[7], w[6], w[2]});
            point *fused = routines.singles<point>(points),
                  *plain = routines.singles<point>(points);
            const arena scratch = routines.K.scratch(words);
            F->curve->three_point_ladder(F, fused, fused + 4 * n, fused + 8 * n, E, &k, 6, scratch);
            x_only_routines.three_point_ladder(F, plain, plain + 4 * n, plain + 8 * n, E, &k, 6,
                                               scratch);
            for (size_t at = 0; at < 4 * n; at += n) {
                const Int value = routines.valueOf(&fused->X + at);
                ASSERT_LT(value, 2 * p);
                ASSERT_EQ(mod(value - routines.valueOf(&plain->X + at), p), 0) << p;
            }
            routines.K.release();
        }
    }
    EXPECT_GE(tried, 32U * 12);
}

// The rule of point_take_product. The chain is secret, and shorter than the steps that it runs.
TEST_P(Lanes, ABrokenChainLeavesItsPointAndNotTheOther) {
    for (const char *name : {"csidh-512", "csidh-1024"}) {
        const parameter_set &params = *setNamed(name);
        TestField K(fromLimbs(params.p, params.limbs), GetParam());
        const OracleCurve E{K.p, 0};
        const Int third = E.kernelOf(3, false), x = K.random();
        for (size_t count : {1, 2}) {
            size_t broken = 0;
            for (uint32_t prime : {5, 7, 11, 13, 17, 101, 983}) {
                const uniform_chain secret = uniform_chain_for(prime);
                multiplier hidden{};
                hidden.least = 3;
                hidden.length = secret.length + prime % 3;
                const multiplier *list = &hidden;
                point *P[] = {K.pointAt(third), K.pointAt(x)};
                const limb *limbs = LIMBS_OF(&P[0]->X);
                const std::vector<limb> before(limbs, limbs + 2 * K.F->words);
                xmul(K.F, XMUL_BY_DACS, P, count, K.curveAt(0), {&list, 1, &secret}, K.scratch());
                EXPECT_EQ(K.affineX(P[0]), third) << prime;
                EXPECT_EQ(K.affineX(P[1]), count == 2 ? E.multiply(x, prime) : x) << prime;
                broken += std::equal(before.begin(), before.end(), limbs) ? 1 : 0;
            }
            EXPECT_GT(broken, 0U);
        }
    }
}

} // namespace
