// Exact numbers of the form m 2^e. Most weights of limbs are powers of 2, and so stay short.
#pragma once

#include <gmpxx.h>

using int128 = __int128;

class Dyadic {
public:
    Dyadic() = default;
    Dyadic(mpz_class integer) : m(std::move(integer)) {
        normalise();
    }
    Dyadic(int128 x) : m(static_cast<long>(x)) {
        if (x != static_cast<long>(x))
            m = (mpz_class(static_cast<long>(x >> 64)) << 64) + static_cast<unsigned long>(x);
        normalise();
    }
    Dyadic(int x) : Dyadic(int128{x}) {}

    int sign() const {
        return sgn(m);
    }
    long low_bit() const {
        return e;
    }
    long bits() const {
        return e + static_cast<long>(mpz_sizeinbase(m.get_mpz_t(), 2));
    }
    bool is_multiple_of(const mpz_class &odd) const {
        return m % odd == 0;
    }
    mpz_class floor() const {
        return e >= 0 ? mpz_class(m << e) : mpz_class(m >> -e);
    }
    mpz_class ceiling() const {
        return -(-*this).floor();
    }

    Dyadic &operator+=(const Dyadic &x) {
        if (sign() == 0)
            return *this = x;
        if (x.sign() == 0)
            return *this;
        if (x.e < e)
            m <<= e - x.e, e = x.e;
        if (x.e == e)
            m += x.m;
        else
            m += x.m << (x.e - e);
        normalise();
        return *this;
    }
    friend Dyadic operator+(Dyadic a, const Dyadic &b) {
        return std::move(a += b);
    }
    friend Dyadic operator-(Dyadic a) {
        return a.m = -a.m, std::move(a);
    }
    friend Dyadic operator*(Dyadic a, const Dyadic &b) {
        return a.m *= b.m, std::move(a) << b.e;
    }
    friend Dyadic operator<<(Dyadic a, long shift) {
        return a.e += shift, std::move(a);
    }
    bool operator==(const Dyadic &x) const {
        return m == x.m && (e == x.e || sign() == 0);
    }

private:
    void normalise() {
        if (sign() != 0 && mpz_even_p(m.get_mpz_t())) {
            const mp_bitcnt_t zeros = mpz_scan1(m.get_mpz_t(), 0);
            m >>= zeros, e += static_cast<long>(zeros);
        }
    }

    mpz_class m; // odd, or 0
    long e = 0;
};
