// One claim about one routine: its operands' ranges, and its result's range and value modulo p.
#pragma once

#include "lanes.h"

#include <deque>
#include <functional>
#include <string>

extern "C" {
#include "field.h"
}

enum class Contract { TIGHT, LOOSE, RAW };

// Where the limbs of one integer lie in an element.
using Places = std::vector<size_t>;

// An integer for each part of a value: one in Fp, and two in Fp2.
struct Shape {
    size_t words;
    std::vector<Places> parts;
};

using Value = std::vector<Polynomial>; // by parts

Value operator+(Value a, const Value &b);
Value operator*(const Dyadic &k, Value a);
Value operator*(const Value &a, const Value &b); // of sums of inputs

class Claim {
public:
    explicit Claim(const mpz_class &p) : p(p) {}

    // Room for so many elements, all UNKNOWN.
    fe *room(const Shape &shape, size_t count = 1);

    // Puts any value that meets the contract into the element.
    Value any(fe *element, const Shape &shape, Contract contract);

    // Puts any integer from 0 to `largest` there, in columns that have each carried once.
    Value any_columns(fe *element, const Places &places, const mpz_class &largest, bool is_signed);

    // Throws unless the element meets the contract, and is congruent to `expected`.
    void require(const fe *element, const Shape &shape, Contract contract, const Value &expected);

private:
    struct alignas(64) Line {
        limb words[8];
    };
    const mpz_class &p;
    std::deque<std::vector<Line>> rooms;
};

// Runs `body` in each of its cases. A failure's message starts with the name.
void prove(const std::string &name, const mpz_class &p, unsigned radix_bits,
           const std::function<void(Claim &)> &body);

extern size_t claims_proved;
