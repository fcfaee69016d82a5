#include "fixtures.h"

namespace {

Int power(unsigned bits) {
    return Int(1) << bits;
}

// Primes at both ends of each width: nearly all ones, and nearly all zeros.
std::vector<Int> primesFor(const backend *which) {
    std::vector<Int> all = {419,
                            power(61) - 1,
                            power(64) - 59,
                            power(127) - 1,
                            power(192) + 133,
                            power(225) - 49,
                            power(255) - 19,
                            power(256) - 189,
                            power(256) + 297,
                            power(383) - 31,
                            power(448) - power(224) - 1,
                            power(511) - 187,
                            csidh512Prime(),
                            power(521) - 1,
                            power(1023) - 361,
                            power(1279) - 1,
                            power(2047) - 85,
                            power(3217) - 1,
                            power(4095) - 1615,
                            power(4096) - 2549,
                            (Int(191339) * 45045 << 9182) - 1};
    std::vector<Int> primes;
    for (const Int &p : all) {
        EXPECT_NE(mpz_probab_prime_p(p.get_mpz_t(), 1), 0) << p;
        // Lanes in plain C are slow, and simd_test.cpp has their larger widths.
        if (which != &backend_plain_lanes || p < power(62) || p == csidh512Prime())
            primes.push_back(p);
    }
    return primes;
}

// Values whose stored limbs, and not just their plain ones, are made of long runs of ones and
// zeros.
std::vector<Int> carryHeavy(TestField &K, size_t randomCount) {
    const Int &p = K.p;
    const unsigned bits = static_cast<unsigned>(mpz_sizeinbase(p.get_mpz_t(), 2));
    std::vector<Int> stored = {
        0, 1, p - 1, p - 2, (p - 1) / 2, (p + 1) / 2, power(bits - 1) - 1, power(bits - 1)};
    gmp_randstate_t state;
    gmp_randinit_default(state);
    for (size_t i = 0; i < randomCount; i++) {
        Int runs;
        mpz_rrandomb(runs.get_mpz_t(), state, bits - 1);
        stored.push_back(i % 3 == 0 ? runs : i % 3 == 1 ? Int(p - 1 - runs) : K.random());
    }
    gmp_randclear(state);

    fe *unit = K.room(K.F->words);
    fe_zero(K.F, unit, 1);
    unit->first = 1;
    const Int inverseOfR = K.value(unit);
    std::vector<Int> values = {1, p - 1};
    for (const Int &s : stored)
        values.push_back(mod(s * inverseOfR, p));
    return values;
}

void expectArithmetic(TestField &K, const std::vector<Int> &values) {
    const field *F = K.F;
    const fe *all = K.elements(values);
    fe *r = K.room(2 * F->words);
    for (size_t i = 0; i < values.size(); i++) {
        const Int &x = values[i];
        const fe *a = all + i * F->words;
        ASSERT_EQ(K.value(a), x);
        fe_sqr(F, r, a);
        ASSERT_EQ(K.value(r), x * x % K.p) << x;
        for (size_t j = 0; j < values.size(); j++) {
            const Int &y = values[j];
            const fe *b = all + j * F->words;
            fe_mul(F, r, a, b);
            ASSERT_EQ(K.value(r), x * y % K.p) << x << " * " << y;
            fe_add(F, r, a, b);
            ASSERT_EQ(K.value(r), (x + y) % K.p) << x << " + " << y;
            ASSERT_EQ(holds_var(fe_is_zero(F, r)), (x + y) % K.p == 0);
            fe_sub(F, r, a, b);
            ASSERT_EQ(K.value(r), mod(x - y, K.p)) << x << " - " << y;
            ASSERT_EQ(holds_var(fe_is_zero(F, r)), x == y);
            fe_hadamard(F, r, a, b);
            fe_mul(F, r, r, r + F->words);
            ASSERT_EQ(K.value(r), mod(x * x - y * y, K.p)) << x << " +- " << y;
        }
    }
}

void expectInverseAndSymbol(TestField &K, const std::vector<Int> &values) {
    for (const Int &x : values) {
        fe *a = K.elements({x});
        ASSERT_EQ(holds_var(K.F->is_square(K.F, a)), legendre(x, K.p) == 1) << x << " mod " << K.p;
        K.F->inv(K.F, a, a);
        ASSERT_EQ(K.value(a), inverse(x, K.p)) << x << " mod " << K.p;
    }
}

ON_EVERY_BACKEND(Field);
AND_IN_1X8(Field, &backend_ifma_1x8);

TEST_P(Field, AgreesWithGmpOnCarryHeavyLimbs) {
    for (const Int &p : primesFor(GetParam())) {
        TestField K(p, GetParam());
        expectArithmetic(K, carryHeavy(K, p < power(600) ? 90 : 15));
    }
}

TEST_P(Field, AgreesWithGmpOnEveryPairOfAToyPrime) {
    TestField K(419, GetParam());
    std::vector<Int> values(419);
    std::iota(values.begin(), values.end(), 0);
    expectArithmetic(K, values);
    expectInverseAndSymbol(K, values);
}

TEST_P(Field, OutputsMayBeInputs) {
    TestField K(csidh512Prime(), GetParam());
    const Int x = K.random();
    fe *a = K.elements({x, 3}), *b = a + K.F->words;
    fe_mul(K.F, a, a, a);
    fe_sqr(K.F, a, a);
    fe_add(K.F, a, a, a);
    fe_sub(K.F, b, a, b);
    K.F->dot(K.F, a, a, 0, b, 0, 2);
    const Int twice = 2 * x * x * x * x;
    EXPECT_EQ(K.value(a), mod(2 * twice * (twice - 3), K.p));
}

TEST_P(Field, DotProductsAgreeWithGmpAtAnyLengthAndStep) {
    for (const Int &p : primesFor(GetParam())) {
        TestField K(p, GetParam());
        const auto w = static_cast<ptrdiff_t>(K.F->words);
        const std::vector<Int> values = carryHeavy(K, 60);
        const fe *all = K.elements(values);
        fe *r = K.room(K.F->words);
        for (size_t n = 1; 2 * n <= values.size(); n++) {
            Int sum = 0;
            for (size_t i = 0; i < n; i++)
                sum += values[2 * i] * values[values.size() - 1 - i];
            K.F->dot(K.F, r, all, 2 * w, all + (values.size() - 1) * K.F->words, -w, n);
            ASSERT_EQ(K.value(r), sum % p) << n << " terms mod " << p;
        }
        // The largest stored values, many times over.
        for (size_t i = 2; i < 10; i++) {
            for (size_t n : {2, 3, 7, 64, 205, 1500}) {
                K.F->dot(K.F, r, all + i * K.F->words, 0, all + i * K.F->words, 0, n);
                fe_sub(K.F, r, r, K.elements({values[i] * values[i] * n}));
                ASSERT_TRUE(holds_var(fe_is_zero(K.F, r))) << n << " terms mod " << p;
            }
        }
    }
}

// Powers of two, and numbers that share their top bits with p, are the binary GCD's slow cases.
TEST_P(Field, InversesAndLegendreSymbolsAgreeWithGmp) {
    for (const Int &p : primesFor(GetParam())) {
        TestField K(p, GetParam());
        const bool small = p < power(600);
        std::vector<Int> values = carryHeavy(K, small ? 300 : 12);
        const unsigned stride = small ? 1 : p < power(4096) ? 93 : 2300;
        for (Int two = 1; two < p; two <<= stride)
            for (const Int &x : std::vector<Int>{two, two - 1, 3 * two, p - two, p / two})
                values.push_back(mod(x, p));
        expectInverseAndSymbol(K, values);
    }
}

// Montgomery's arithmetic on the stored limbs of a scalar field, where any odd modulus will do.
class StoredLimbs {
public:
    StoredLimbs(const Int &odd, const backend *which, const std::vector<Int> &more = {})
        : K(odd, which), F(K.F), w(static_cast<ptrdiff_t>(F->words)), p(odd),
          inverseOfR(inverse(power(LIMB_BITS * static_cast<unsigned>(w)), p)) {
        const unsigned bits = static_cast<unsigned>(mpz_sizeinbase(p.get_mpz_t(), 2));
        const Int ones = power(bits - 1) - 1, lowHalf = power(bits / 2) - 1;
        values = {p - 1, ones, 0, 1, (p + 1) / 2, lowHalf, ones - lowHalf, K.random(), K.random()};
        gmp_randstate_t state;
        gmp_randinit_lc_2exp_size(state, 64);
        gmp_randseed_ui(state, bits);
        for (int i = 0; i < 3; i++)
            mpz_rrandomb(values.emplace_back().get_mpz_t(), state, bits - 1);
        gmp_randclear(state);
        values.insert(values.end(), more.begin(), more.end());
        all = K.room(values.size() * F->words);
        r = K.room(2 * F->words);
        for (size_t i = 0; i < values.size(); i++)
            std::copy_n(toLimbs(values[i]).begin(), F->words, LIMBS_OF(all + i * F->words));
    }

    void expectPairs() {
        for (size_t i = 0; i < values.size(); i++) {
            const Int &x = values[i];
            const fe *a = all + i * F->words;
            fe_sqr(F, r, copyInOutput(a));
            ASSERT_EQ(output(), reduced(x * x)) << x;
            for (size_t j = 0; j < values.size(); j++) {
                const Int &y = values[j];
                const fe *b = all + j * F->words;
                const auto apply = [&](field_binary *routine) {
                    const size_t overlap = (i + j) % 3;
                    routine(F, r, overlap == 1 ? copyInOutput(a) : a,
                            overlap == 2 ? copyInOutput(b) : b);
                    return output();
                };
                const Int sum = (x + y) % p, difference = mod(x - y, p);
                ASSERT_EQ(apply(F->mul), reduced(x * y)) << x << " * " << y;
                ASSERT_EQ(apply(F->add), sum) << x << " + " << y;
                ASSERT_EQ(apply(F->sub), difference) << x << " - " << y;
                fe_hadamard(F, r, a, b);
                ASSERT_EQ(output(0), sum) << x << " +- " << y;
                ASSERT_EQ(output(1), difference) << x << " +- " << y;
            }
        }
    }

    void expectDots() {
        const size_t last = values.size() - 1;
        Int crossed = 0, scaled = 0;
        for (size_t n = 1; n <= values.size(); n++) {
            crossed += values[n - 1] * values[last - (n - 1)];
            scaled += values[0] * values[n - 1];
            F->dot(F, r, all, w, all + last * F->words, -w, n);
            ASSERT_EQ(output(), reduced(crossed)) << n << " terms";
            F->dot(F, r, copyInOutput(all), 0, all, w, n);
            ASSERT_EQ(output(), reduced(scaled)) << n << " terms";
        }
        // The two largest values, around the lengths at which a routine changes its method.
        for (size_t i = 0; i < 2; i++) {
            for (size_t n : {1, 2, 3, 4, 5, 16, 17, 32, 35, 130}) {
                F->dot(F, r, all + i * F->words, 0, copyInOutput(all + i * F->words), 0, n);
                ASSERT_EQ(output(), reduced(values[i] * values[i] * n)) << n << " terms";
            }
        }
    }

    // The dot product of the last `terms` values with the `terms` before them.
    void expectLastDot(size_t terms) {
        const size_t second = values.size() - terms, first = second - terms;
        Int sum = 0;
        for (size_t i = 0; i < terms; i++)
            sum += values[first + i] * values[second + i];
        F->dot(F, r, all + first * F->words, w, all + second * F->words, w, terms);
        ASSERT_EQ(output(), reduced(sum));
    }

private:
    const fe *copyInOutput(const fe *a) {
        fe_copy(F, r, a, 1);
        return r;
    }

    Int output(size_t index = 0) const {
        return fromLimbs(LIMBS_OF(r + index * F->words), F->words);
    }

    Int reduced(const Int &product) const {
        return product * inverseOfR % p;
    }

    TestField K;
    const field *F;
    const ptrdiff_t w;
    const Int p, inverseOfR;
    std::vector<Int> values;
    fe *all, *r;
};

typedef OnBackend ScalarField;
INSTANTIATE_TEST_SUITE_P(, ScalarField, testing::ValuesIn(backendsWithLanes(false)), backendName);

TEST_P(ScalarField, AgreesWithGmpAtEveryLimbCount) {
    gmp_randclass generator(gmp_randinit_mt);
    for (unsigned limbs = 1; limbs <= MAX_LIMBS; limbs++) {
        const unsigned most = LIMB_BITS * limbs - 1;
        const Int justUnder = power(most) - 1, justOver = power(LIMB_BITS * (limbs - 1)) + 418;
        const Int patternless = generator.get_z_bits(most - 1) | power(most - 2);
        // p + 1 ends in each number of zero limbs up to a strip's width, or in about half.
        const unsigned twos =
            LIMB_BITS * std::min(limbs - 1, limbs % 2 ? limbs / 2 : limbs / 2 % 12);
        const Int zeros = patternless | (power(twos) - 1), ones = justUnder - power(twos + 1);
        // Beyond 4096 bits, each width takes one modulus in turn.
        std::vector<Int> moduli = {zeros, justUnder, ones, justOver, patternless};
        if (limbs > 65)
            moduli = {moduli[limbs % moduli.size()]};
        for (const Int &p : moduli) {
            SCOPED_TRACE(testing::Message() << limbs << " limbs, modulus " << (p | 1));
            StoredLimbs stored(p | 1, GetParam());
            stored.expectPairs();
            stored.expectDots();
        }
    }
}

// Karatsuba's differences then take each sign or vanish, and carries run through whole parts.
TEST_P(ScalarField, AgreesWithGmpWhereEachQuarterIsExtreme) {
    std::mt19937 generator;
    for (const unsigned limbs : {10, 12, 14, 16, 20, 25, 32, 48, 64}) {
        const Int p = power(LIMB_BITS * limbs - 1) - 419;
        std::vector<Int> values(60);
        for (Int &x : values) {
            for (unsigned i = 0; i < 4; i++) {
                const unsigned from = (i * limbs + 3) / 4, to = ((i + 1) * limbs + 3) / 4;
                const Int size = power(LIMB_BITS * (to - from));
                const std::array<Int, 6> choices = {0, 1, size / 2, size - 2, size - 1, size - 1};
                x += choices[generator() % choices.size()] * power(LIMB_BITS * from);
            }
            x = std::min<Int>(x % power(LIMB_BITS * limbs - 1), p - 1);
        }
        SCOPED_TRACE(testing::Message() << limbs << " limbs");
        StoredLimbs stored(p, GetParam(), values);
        stored.expectPairs();
        stored.expectDots();
    }
}

// adx folds the low half of 32 limbs with 2^-1024 mod p, which is nearly p here. With that half and
// the other's quotient all ones, the reduction passes 2p.
TEST_P(ScalarField, ReducesTheLargestFoldUnderAnyTopLimb) {
    const Int half = power(1024), ones = half - 1;
    for (unsigned bit = 31 * LIMB_BITS; bit < 32 * LIMB_BITS - 1; bit++) {
        const Int p = power(bit) + 1, fold = inverse(half, p);
        const Int upper = mod(-ones * (fold + p), half);
        SCOPED_TRACE(testing::Message() << "modulus 2^" << bit << " + 1");
        StoredLimbs(p, GetParam(), {p - 1, ones, upper, p - 1, 1, half}).expectLastDot(3);
    }
}

typedef OnBackend WideField;
AND_IN_1X8(WideField, &backend_plain_1x8, &backend_ifma_1x8);

// Any odd modulus will do. Each width takes its most bits and its fewest, and in turn a power of 2
// in p + 1 that leaves zeros in the reduction's table.
TEST_P(WideField, AgreesWithGmpAtEveryLimbCount) {
    gmp_randclass generator(gmp_randinit_mt);
    const unsigned stride = GetParam() == &backend_plain_1x8 ? 31 : 1;
    for (unsigned limbs = 16; 52 * limbs - 5 <= MAX_PRIME_BITS + 51; limbs += stride) {
        const unsigned most = std::min<unsigned>(52 * limbs - 5, MAX_PRIME_BITS);
        const Int patternless = generator.get_z_bits(most - 1) | power(most - 1);
        const Int zeros = patternless | (power(most / 8 * (3 + limbs % 5)) - 1);
        std::vector<Int> moduli = {zeros, power(most) - 1, power(52 * limbs - 56) + 419,
                                   patternless | 1};
        if (limbs > 41)
            moduli = {moduli[limbs % 3]};
        for (const Int &p : moduli) {
            SCOPED_TRACE(testing::Message() << limbs << " limbs, modulus " << p);
            TestField K(p, GetParam());
            const std::vector<Int> values = carryHeavy(K, 2);
            expectArithmetic(K, values);
            const fe *all = K.elements(values);
            const auto w = static_cast<ptrdiff_t>(K.F->words);
            fe *r = K.room(K.F->words);
            for (const size_t n : {2, 5, 14}) {
                K.F->dot(K.F, r, all + 4 * w, 0, all + 8 * w, 0, n);
                ASSERT_EQ(K.value(r), values[4] * values[8] * n % p) << n << " terms";
            }
        }
    }
}

TEST(CountingField, TalliesWhatItPassesOn) {
    field_tally tally{};
    TestField K(419, &backend_portable, &tally);
    fe *a = K.elements({5, 7, 0, 0}), *r = a + 2;
    fe_hadamard(K.F, r, a, a + 1);
    fe_mul(K.F, r, r, r + 1);
    fe_sqr(K.F, r, r);
    K.F->dot(K.F, r, r, 0, a, 0, 3);
    K.F->inv(K.F, r, r);
    EXPECT_EQ(K.value(r), inverse(3 * 5 * 24 * 24, 419));
    EXPECT_EQ(holds_var(K.F->is_square(K.F, a)), legendre(5, 419) == 1);
    EXPECT_EQ(std::vector<uint64_t>({tally.mul, tally.sqr, tally.add, tally.inv, tally.legendre}),
              std::vector<uint64_t>({4, 1, 4, 1, 1}));
}

} // namespace
