// Textbook curve arithmetic on GMP, which shares no formula with the library: affine points with
// both coordinates, and Costello and Hisil's sums for the isogenies.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <vector>

using Int = mpz_class;

Int mod(const Int &a, const Int &p);
Int inverse(const Int &a, const Int &p);
int legendre(const Int &a, const Int &p);

using MaybeX = std::optional<Int>; // empty at infinity

struct OracleCurve {
    Int p, A;

    Int cubic(const Int &x) const;
    bool singular() const;
    long countPoints() const;
    // On the curve or its twist, whichever holds x.
    MaybeX multiply(const Int &x, const Int &k) const;
    long order(const Int &x) const;

    OracleCurve codomain(const Int &kernel, long degree) const;
    MaybeX image(const Int &kernel, long degree, const Int &x) const;

    // For a supersingular curve.
    Int kernelOf(long degree, bool onTwist) const;
    OracleCurve act(const std::vector<uint32_t> &degrees, const std::vector<int32_t> &e) const;
};
