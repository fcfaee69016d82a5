#include "claim.h"

#include <utility>

size_t claims_proved;

namespace {

// As field_lanes.h states them.
int128 largest_limb(Contract contract) {
    return contract == Contract::RAW ? (int128{1} << 62) - (int128{1} << (62 - trace->radix_bits))
                                     : (int128{1} << trace->radix_bits) - 1;
}

mpz_class bound_of(Contract contract, const mpz_class &p) {
    return p * (contract == Contract::LOOSE ? 4 : 2);
}

void add_multiple(Polynomial &sum, const Dyadic &k, const Polynomial &x) {
    for (const auto &[u, form] : x)
        for (const auto &[v, weight] : form)
            sum[u][v] += k * weight;
}

void require_part(const mpz_class &p, const limb *words, const Places &places, Contract contract,
                  const Polynomial &expected) {
    Form value;
    long length = 0, shift = 0;
    bool carried = true;
    for (const size_t place : places) {
        const Id id = unsigned_node(words[place]);
        if (trace->nodes[id].high > largest_limb(contract))
            throw Unproved("a limb may be too large");
        value[id] += Dyadic(1) << shift;
        shift += trace->radix_bits;
        carried &= trace->nodes[id].high <= largest_limb(Contract::TIGHT);
        if (words[place] != 0)
            length = shift;
    }
    // Carried limbs make a number below 2^length, so it equals any such that it is congruent to.
    const long wrap = carried ? length : 0;
    Polynomial found = expand(*trace, value, wrap);
    const Range range = range_of(*trace, found);
    if (range.low > range.high && !trace->assumed.empty())
        return;
    if (wrap && (range.low < 0 || (range.high >> wrap) != 0))
        throw Unproved("the result may be negative, or lose its top");
    if (range.high >= bound_of(contract, p))
        throw Unproved("the result may be too large");
    add_multiple(found, -1, expected);
    for (const auto &[u, form] : found)
        for (const auto &[v, weight] : form)
            if (!weight.is_multiple_of(p))
                throw Unproved("the result may be wrong modulo p");
}

} // namespace

Value operator+(Value a, const Value &b) {
    a.resize(b.size());
    for (size_t i = 0; i < b.size(); i++)
        add_multiple(a[i], 1, b[i]);
    return a;
}

Value operator*(const Dyadic &k, Value a) {
    for (Polynomial &part : a)
        add_multiple(part, k, std::exchange(part, {}));
    return a;
}

Value operator*(const Value &a, const Value &b) {
    Value r(a.size());
    for (size_t i = 0; i < a.size(); i++)
        for (size_t j = 0; j < b.size(); j++)
            for (const auto &[u, x] : a[i])
                for (const auto &[v, y] : b[j])
                    r[i ^ j][std::min(u, v)][std::max(u, v)] +=
                        x.at(ONE) * y.at(ONE) * (i & j ? -1 : 1);
    return r;
}

fe *Claim::room(const Shape &shape, size_t count) {
    Line unknown;
    std::fill_n(unknown.words, 8, UNKNOWN);
    return reinterpret_cast<fe *>(rooms.emplace_back(shape.words * count / 8 + 1, unknown).data());
}

Value Claim::any(fe *element, const Shape &shape, Contract contract) {
    Value value;
    for (const Places &places : shape.parts) {
        std::vector<Id> limbs(places.size());
        const Id whole = trace->input(bound_of(contract, p), largest_limb(contract), limbs);
        for (size_t j = 0; j < limbs.size(); j++)
            LIMBS_OF(element)[places[j]] = word_of(limbs[j]);
        value.push_back({{whole, {{ONE, 1}}}});
    }
    return value;
}

// A limb is never negative, so each column is a limb less an offset.
Value Claim::any_columns(fe *element, const Places &places, const mpz_class &largest,
                         bool is_signed) {
    const long carries = 1L << (LIMB_BITS - trace->radix_bits),
               offset = is_signed ? carries / 2 : 0;
    mpz_class offsets;
    for (size_t j = 0; j < places.size(); j++)
        offsets = (offsets << trace->radix_bits) + offset;
    std::vector<Id> limbs(places.size());
    const Id whole =
        trace->input(largest + offsets + 1, largest_limb(Contract::TIGHT) + carries - 1, limbs);
    trace->inputs.back().least = offsets;
    for (size_t j = 0; j < limbs.size(); j++)
        LIMBS_OF(element)[places[j]] = word_of(trace->affine(limbs[j], 1, -offset));
    return {{{whole, {{ONE, 1}}}, {ONE, {{ONE, -Dyadic(offsets)}}}}};
}

void Claim::require(const fe *element, const Shape &shape, Contract contract,
                    const Value &expected) {
    for (size_t i = 0; i < shape.parts.size(); i++)
        require_part(p, LIMBS_OF(element), shape.parts[i], contract, expected[i]);
}

void prove(const std::string &name, const mpz_class &p, unsigned radix_bits,
           const std::function<void(Claim &)> &body) {
    std::vector<bool> choices;
    do {
        if (!choices.empty())
            choices.back() = true;
        Trace this_case(radix_bits, choices);
        Claim claim(p);
        trace = &this_case;
        try {
            body(claim);
        } catch (const Unproved &failure) {
            throw Unproved(name + ": " + failure.what());
        }
        while (!choices.empty() && choices.back())
            choices.pop_back();
    } while (!choices.empty());
    claims_proved++;
}
