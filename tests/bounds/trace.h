// What a routine computed, as a graph of integers. They are exact: a lane holds its node modulo
// 2^64, so sums may wrap as they like until something reads the lane's upper bits.
#pragma once

#include "dyadic.h"

#include <cstdint>
#include <stdexcept>
#include <unordered_map>
#include <vector>

// A claim could not be proved. Either it is false, or the routine needs a rule that is missing.
struct Unproved : std::runtime_error {
    using std::runtime_error::runtime_error;
};

using Id = uint32_t; // A node's operands have smaller ones.
constexpr Id ONE = 0;

enum class Kind : uint8_t {
    AFFINE,    // k a + c. A constant has a = ONE and k = 0
    SUM,       // a + k b
    PRODUCT,   // a b
    REMAINDER, // a mod 2^k
    CARRY,     // (a - b) / 2^k, where b is that remainder
    LIMB,      // limb k of the input a
    INPUT,     // inputs[k]
};

struct Formula {
    Kind kind;
    Id a, b;
    int128 k, c;
    bool operator==(const Formula &) const = default;
};

// Modulo the radix, a node is k base + c. This shows that Montgomery's quotient clears its column.
struct Residue {
    Id base;
    uint64_t k, c;
};

struct Node : Formula {
    int128 low, high; // inclusive; if either would reach UNBOUNDED, both do
    Residue residue;
    bool tried = false; // whether algebra.cpp has tried to settle it
    bool is_constant() const {
        return kind == Kind::AFFINE && k == 0;
    }
    void narrow(int128 least, int128 most);
};

constexpr int128 UNBOUNDED = int128{1} << 120;

// The range of a node times a number in the given one. It lies beyond UNBOUNDED if it is not known.
std::pair<int128, int128> times(const Node &a, int128 low, int128 high);

struct Input {
    mpz_class least, largest;
    size_t limbs; // those that can be other than 0
};

class Trace {
public:
    // `choices` are the first answers of at_least. Later ones are false, and are added to it.
    Trace(unsigned radix_bits, std::vector<bool> &choices);

    // An integer below `bound`, whose limbs follow it. Returns the integer, and fills `limbs`.
    Id input(const mpz_class &bound, int128 largest_limb, std::vector<Id> &limbs);

    Id constant(int128 c) {
        return affine(ONE, 0, c);
    }
    Id affine(Id a, int128 k, int128 c);
    Id sum(Id a, Id b, int sign);
    Id product(Id a, Id b);
    Id remainder(Id a, unsigned bits);
    Id carry(Id a, unsigned bits);

    // Splits the proof into two cases, unless the answer is known.
    bool at_least(Id a, int128 value);

    const unsigned radix_bits;
    std::vector<Node> nodes;
    std::vector<Input> inputs;
    std::vector<Id> assumed; // the nodes whose ranges at_least has narrowed

private:
    struct Hash {
        size_t operator()(const Formula &f) const;
    };
    Id &slot(const Formula &f);
    Id add(const Formula &f, int128 low, int128 high);
    Residue residue_of(const Formula &f, Id self) const;

    std::vector<Id> slots = std::vector<Id>(256, ONE); // a hash table of the nodes
    std::unordered_map<Formula, Id, Hash> remainders;  // by their residues
    std::vector<bool> &choices;
};
