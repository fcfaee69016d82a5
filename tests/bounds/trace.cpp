#include "trace.h"

#include <algorithm>

namespace {

int128 times(int128 a, int128 b) {
    int128 r;
    const bool lost = a == UNBOUNDED || b == UNBOUNDED || __builtin_mul_overflow(a, b, &r);
    return lost || r > UNBOUNDED || r < -UNBOUNDED ? UNBOUNDED : r;
}

} // namespace

std::pair<int128, int128> times(const Node &a, int128 low, int128 high) {
    const auto range = std::minmax(
        {times(a.low, low), times(a.low, high), times(a.high, low), times(a.high, high)});
    return range.second == UNBOUNDED ? std::pair{-2 * UNBOUNDED, 2 * UNBOUNDED} : range;
}

void Node::narrow(int128 least, int128 most) {
    if (-UNBOUNDED < least && most < UNBOUNDED)
        low = std::max(low, least), high = std::min(high, most);
}

size_t Trace::Hash::operator()(const Formula &f) const {
    const uint64_t odd = 0x9e3779b97f4a7c15, ids = uint64_t{f.b} << 32 | f.a;
    return (((static_cast<uint64_t>(f.c) * odd + static_cast<uint64_t>(f.k)) * odd + ids) * 8 +
            static_cast<uint64_t>(f.kind)) *
               odd >>
           32;
}

// The slot that has the formula, or else an empty one. Most of the prover's time goes here.
Id &Trace::slot(const Formula &f) {
    if (2 * nodes.size() >= slots.size()) {
        slots.assign(4 * slots.size(), ONE);
        for (Id id = 1; id < nodes.size(); id++)
            slot(nodes[id]) = id;
    }
    for (size_t at = Hash{}(f);; at++) {
        Id &id = slots[at & (slots.size() - 1)];
        if (id == ONE || f == static_cast<const Formula &>(nodes[id]))
            return id;
    }
}

Trace::Trace(unsigned radix_bits, std::vector<bool> &choices)
    : radix_bits(radix_bits), choices(choices) {
    nodes.reserve(size_t{1} << 22); // Pages that are not touched cost nothing, and copies do.
    nodes.push_back({{Kind::AFFINE, ONE, ONE, 0, 1}, 1, 1, {ONE, 0, 1}});
}

Residue Trace::residue_of(const Formula &f, Id self) const {
    const Residue a = nodes[f.a].residue, b = nodes[f.b].residue;
    const auto k = static_cast<uint64_t>(f.k);
    if (f.kind == Kind::AFFINE)
        return {a.base, k * a.k, k * a.c + static_cast<uint64_t>(f.c)};
    if (f.kind == Kind::SUM && a.base == b.base)
        return {a.base, a.k + k * b.k, a.c + k * b.c};
    return f.kind == Kind::REMAINDER && k >= radix_bits ? a : Residue{self, 1, 0};
}

Id Trace::add(const Formula &f, int128 low, int128 high) {
    Id &id = slot(f);
    if (low <= -UNBOUNDED || high >= UNBOUNDED)
        low = -UNBOUNDED, high = UNBOUNDED;
    if (id == ONE) {
        id = nodes.size();
        nodes.push_back({f, low, high, residue_of(f, id)});
    }
    return id;
}

Id Trace::input(const mpz_class &bound, int128 largest_limb, std::vector<Id> &limbs) {
    const Id whole = add({Kind::INPUT, ONE, ONE, int128(inputs.size()), 0}, 0, UNBOUNDED);
    inputs.push_back({0, bound - 1, 0});
    for (size_t j = 0; j < limbs.size(); j++) {
        const mpz_class rest = (bound - 1) >> j * radix_bits;
        const int128 high = std::min(largest_limb, rest.fits_ulong_p() ? rest.get_ui() : UNBOUNDED);
        limbs[j] = high == 0 ? constant(0) : add({Kind::LIMB, whole, ONE, int128(j), 0}, 0, high);
        inputs.back().limbs += high != 0;
    }
    return whole;
}

Id Trace::affine(Id a, int128 k, int128 c) {
    const Node x = nodes[a];
    if (k == 1 && c == 0)
        return a;
    if (k == 0 || x.is_constant()) {
        const int128 value = times(k, x.c) + c;
        if (times(k, x.c) == UNBOUNDED)
            throw Unproved("a constant is too large");
        return value == 1 ? ONE : add({Kind::AFFINE, ONE, ONE, 0, value}, value, value);
    }
    const auto [low, high] = times(x, k, k);
    return add({Kind::AFFINE, a, ONE, k, c}, low + c, high + c);
}

Id Trace::sum(Id a, Id b, int sign) {
    const Node &x = nodes[a], &y = nodes[b];
    if (y.is_constant())
        return affine(a, 1, sign * y.c);
    if (x.is_constant())
        return affine(b, sign, x.c);
    const auto [low, high] = times(y, sign, sign);
    return add({Kind::SUM, a, b, sign, 0}, x.low + low,
               x.high == UNBOUNDED ? x.high * 4 : x.high + high);
}

Id Trace::product(Id a, Id b) {
    if (nodes[a].is_constant())
        return affine(b, nodes[a].c, 0);
    if (nodes[b].is_constant())
        return affine(a, nodes[b].c, 0);
    const auto [low, high] = times(nodes[a], nodes[b].low, nodes[b].high);
    return add({Kind::PRODUCT, std::min(a, b), std::max(a, b), 0, 0}, low, high);
}

// Equal residues share a remainder, and so do x and -1 - x, whose remainders are complements.
Id Trace::remainder(Id a, unsigned bits) {
    const Node x = nodes[a];
    const uint64_t mask = (uint64_t{1} << bits) - 1;
    if (x.low >= 0 && x.high <= mask && (x.kind == Kind::LIMB || x.kind == Kind::REMAINDER))
        return a;
    const Residue r = bits == radix_bits ? x.residue : Residue{a, 1, 0};
    if ((r.k & mask) == 0)
        return constant(r.c & mask);
    const Formula name{Kind::REMAINDER, r.base, bits, r.k & mask, r.c & mask};
    if (const auto same = remainders.find(name); same != remainders.end())
        return same->second;
    if (const auto other =
            remainders.find({Kind::REMAINDER, r.base, bits, -r.k & mask, ~r.c & mask});
        other != remainders.end())
        return affine(other->second, -1, mask);
    if (x.low >> bits == x.high >> bits)
        return remainders[name] = affine(a, 1, -(x.low & ~int128{mask}));
    return remainders[name] = add({Kind::REMAINDER, a, ONE, bits, 0}, 0, mask);
}

Id Trace::carry(Id a, unsigned bits) {
    const Id rest = remainder(a, bits);
    const Node &x = nodes[a], &r = nodes[rest];
    if (rest == a || x.is_constant())
        return constant(x.low >> bits);
    if (r.kind == Kind::AFFINE && r.a == a && r.k == 1)
        return constant(-r.c >> bits);
    const unsigned shift = x.high == UNBOUNDED ? 0 : bits;
    return add({Kind::CARRY, a, rest, bits, 0}, x.low >> shift, x.high >> shift);
}

bool Trace::at_least(Id a, int128 value) {
    Node &x = nodes[a];
    if (x.low >= value || x.high < value)
        return x.low >= value;
    if (assumed.size() == choices.size())
        choices.push_back(false);
    const bool answer = choices[assumed.size()];
    assumed.push_back(a);
    (answer ? x.low : x.high) = answer ? value : value - 1;
    return answer;
}
