#include "fixtures.h"

namespace {

struct Complex {
    Int re, im;
};

Complex operator*(const Complex &a, const Complex &b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

class Fp2 {
public:
    Fp2(const Int &p, const backend *which) : K(p, which, nullptr, 2), F(K.F) {}

    fe *element(const Complex &a) {
        fe *r = K.room(2 * F->words);
        F->load(F, r, toPlain(F, a.re, a.im).data());
        return r;
    }

    void expect(const fe *a, const Complex &expected, const char *what) {
        Plain plain{};
        F->store(F, plain.data(), a);
        ASSERT_EQ(plain, toPlain(F, mod(expected.re, K.p), mod(expected.im, K.p)))
            << what << " mod " << K.p;
    }

    void expectArithmetic(const Complex &x, const Complex &y) {
        fe *a = element(x), *b = element(y), *r = element(x);
        fe_hadamard(F, r, a, b);
        expect(r, {x.re + y.re, x.im + y.im}, "sum");
        expect(r + F->words, {x.re - y.re, x.im - y.im}, "difference");
        F->dot(F, r, a, 0, b, 0, 37);
        expect(r, Complex{37, 0} * x * y, "dot");
        fe_mul(F, r, a, b);
        expect(r, x * y, "mul");
        fe_mul(F, b, a, b);
        fe_mul(F, b, b, a);
        expect(b, x * x * y, "mul in place");
        fe_sqr(F, a, a);
        expect(a, x * x, "sqr");
        ASSERT_EQ(holds_var(fe_is_zero(F, a)), x.re == 0 && x.im == 0);
        ASSERT_EQ(holds_var(F->is_square(F, a)), !holds_var(fe_is_zero(F, a)));

        const Int norm = y.re * y.re + y.im * y.im, scale = inverse(norm, K.p);
        b = element(y);
        ASSERT_EQ(holds_var(F->is_square(F, b)), legendre(norm, K.p) == 1);
        F->inv(F, b, b);
        expect(b, {y.re * scale, -y.im * scale}, "inv");
        K.release();
    }

    TestField K;
    const field *F;
};

ON_EVERY_BACKEND(QuadraticField);

TEST_P(QuadraticField, AgreesWithGmpOnEveryPairOfAToyPrime) {
    Fp2 K(7, GetParam());
    for (int i = 0; i < 7 * 7 * 7 * 7 && !HasFailure(); i++)
        K.expectArithmetic({i % 7, i / 7 % 7}, {i / 49 % 7, i / 343});
}

TEST_P(QuadraticField, AgreesWithGmpOnEachSetsPrime) {
    for (size_t set = 0; set < builtin_params_count; set++) {
        const Int p = fromLimbs(builtin_params[set]->p, builtin_params[set]->limbs);
        Fp2 K(p, GetParam());
        const std::vector<Int> values = {0, p - 1, (Int(1) << 208) - 1, K.K.random()};
        const bool plain = GetParam() == &backend_plain_lanes;
        const size_t stride = builtin_params[set]->bits > 2048 ? (plain ? 251 : 17)
                              : plain                          ? 17
                                                               : 1;
        for (size_t i = 255; i < 256 && !HasFailure(); i -= stride)
            K.expectArithmetic({values[i % 4], values[i / 4 % 4]},
                               {values[i / 16 % 4], values[i / 64]});
    }
}

// Montgomery's arithmetic on the stored limbs of a scalar Fp2, where any odd modulus will do.
class StoredParts {
public:
    StoredParts(const Int &odd, const backend *which)
        : K(odd, which, nullptr, 2), F(K.F), n(F->words / 2), w(static_cast<ptrdiff_t>(F->words)),
          inverseOfR(inverse(Int(1) << (LIMB_BITS * n), odd)) {
        const size_t bits = mpz_sizeinbase(odd.get_mpz_t(), 2);
        Int runs;
        gmp_randstate_t state;
        gmp_randinit_lc_2exp_size(state, 64);
        gmp_randseed_ui(state, bits);
        mpz_rrandomb(runs.get_mpz_t(), state, bits - 1);
        gmp_randclear(state);
        const Int most = odd - 1, ones = (Int(1) << (bits - 1)) - 1;
        values = {{most, most}, {most, 0},    {0, most},           {0, 0},
                  {ones, 1},    {runs, ones}, {most - runs, runs}, {K.random(), K.random()}};
        all = K.room(values.size() * F->words);
        r = K.room(2 * F->words);
        for (size_t i = 0; i < values.size(); i++) {
            std::copy_n(toLimbs(values[i].re).begin(), n, LIMBS_OF(all + i * F->words));
            std::copy_n(toLimbs(values[i].im).begin(), n, LIMBS_OF(all + i * F->words + n));
        }
    }

    void expectPair(size_t i, size_t j) {
        const Complex &x = values[i], &y = values[j];
        const Complex sum = {x.re + y.re, x.im + y.im}, difference = {x.re - y.re, x.im - y.im};
        const fe *a = all + i * F->words, *b = all + j * F->words;
        const size_t overlap = (i + j) % 3;
        const auto first = [&] { return overlap == 1 ? copyInOutput(a) : a; };
        const auto second = [&] { return overlap == 2 ? copyInOutput(b) : b; };
        SCOPED_TRACE(testing::Message() << "values " << i << " and " << j);
        fe_mul(F, r, first(), second());
        expect(r, x * y, inverseOfR, "mul");
        fe_sqr(F, r, first());
        expect(r, x * x, inverseOfR, "sqr");
        fe_add(F, r, first(), second());
        expect(r, sum, 1, "add");
        fe_sub(F, r, first(), second());
        expect(r, difference, 1, "sub");
        fe_hadamard(F, r, a, b);
        expect(r, sum, 1, "hadamard's sum");
        expect(r + F->words, difference, 1, "hadamard's difference");
        // The first three values make each of the sums as large as it gets.
        for (const int terms : {1, 2, 3, 4, 9, 35}) {
            if (i > 2 || j > 2)
                break;
            fe_dot(F, r, first(), 0, second(), 0, terms);
            expect(r, x * y, terms * inverseOfR, "dot of equal terms");
        }
    }

    void expectEverything() {
        const size_t last = values.size() - 1;
        Complex crossed = {0, 0};
        for (size_t i = 0; i <= last; i++) {
            for (size_t j = 0; j <= last; j++)
                expectPair(i, j);
            const Complex term = values[i] * values[last - i];
            crossed = {crossed.re + term.re, crossed.im + term.im};
            fe_dot(F, r, all, w, all + last * F->words, -w, i + 1);
            expect(r, crossed, inverseOfR, "dot");
        }
    }

private:
    const fe *copyInOutput(const fe *a) {
        fe_copy(F, r, a, 1);
        return r;
    }

    void expect(const fe *a, const Complex &expected, const Int &scale, const char *what) const {
        ASSERT_EQ(fromLimbs(LIMBS_OF(a), n), mod(expected.re * scale, K.p)) << what;
        ASSERT_EQ(fromLimbs(LIMBS_OF(a + n), n), mod(expected.im * scale, K.p)) << what;
    }

    TestField K;
    const field *F;
    const size_t n;
    const ptrdiff_t w;
    const Int inverseOfR;
    std::vector<Complex> values;
    fe *all, *r;
};

typedef OnBackend ScalarQuadraticField;
INSTANTIATE_TEST_SUITE_P(, ScalarQuadraticField, testing::ValuesIn(backendsWithLanes(false)),
                         backendName);

// A product's parts need a quotient from p = R/3 on. p + 1 ends in every number of zero limbs.
TEST_P(ScalarQuadraticField, AgreesWithGmpOnCarryHeavyLimbs) {
    gmp_randclass generator(gmp_randinit_mt);
    for (const size_t limbs : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 16, 25, 32, 48, 144}) {
        const Int R = Int(1) << (LIMB_BITS * limbs), patternless = generator.get_z_range(R / 2);
        std::vector<Int> moduli = {R / 2 - 1, R / 3 - (R >> 30), R / 3 + 2, (R >> LIMB_BITS) + 418,
                                   patternless};
        for (size_t zeros = 1; zeros < limbs && limbs < 14; zeros++)
            moduli.emplace_back((patternless | R / 8 * (1 + zeros % 2 * 2)) |
                                ((Int(1) << (LIMB_BITS * zeros)) - 1));
        for (const Int &p : moduli) {
            SCOPED_TRACE(testing::Message() << limbs << " limbs, modulus " << (p | 3));
            StoredParts(p | 3, GetParam()).expectEverything();
            if (HasFailure())
                return;
        }
    }
}

} // namespace
