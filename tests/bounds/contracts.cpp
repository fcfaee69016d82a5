// The contracts of the lane routines, as claims.
//
//   prover UNIT DEGREE LANE P   proves them for the field that the library builds for P, which is
//                               in hexadecimal. Operands lie in that lane, and others are UNKNOWN
//   prover                      proves the 1x8-way layout's carry_vector
//   prover UNIT DEGREE          lists the bits that a modulus can have, and the limbs it then takes
#include "claim.h"

#include <iostream>
#include <set>

extern "C" {
#include "field_1x8.h"
#include "inlined.h"
#include "xdbladd.h"

extern const lane_code lane_code_ifma, lane_code_avx_ifma, lane_code_avx512f;
code_1x8 code_1x8_ifma;
}

namespace {

constexpr Contract tight = Contract::TIGHT, loose = Contract::LOOSE, raw = Contract::RAW;

using Dot = std::function<void(fe *r, const fe *a, const fe *b, ptrdiff_t step, size_t count)>;

struct Prover {
    mpz_class p;
    unsigned radix_bits;
    size_t n;

    void claim(const std::string &name, const std::function<void(Claim &)> &body) const {
        prove(name, p, radix_bits, body);
    }

    // Montgomery's factor: 1/R, or that over more limbs.
    Dyadic over_r(size_t more = 0) const {
        return Dyadic(1) << -static_cast<long>((n + more) * radix_bits);
    }

    void products(const std::string &name, const field *F, field_binary *mul, field_unary *sqr,
                  const Shape &s, Contract result) const {
        claim(name + " mul", [&](Claim &c) {
            fe *a = c.room(s), *b = c.room(s), *r = c.room(s);
            const Value x = c.any(a, s, loose), y = c.any(b, s, loose);
            mul(F, r, a, b);
            c.require(r, s, result, over_r() * (x * y));
        });
        claim(name + " sqr", [&](Claim &c) {
            fe *a = c.room(s), *r = c.room(s);
            const Value x = c.any(a, s, loose);
            sqr(F, r, a);
            c.require(r, s, result, over_r() * (x * x));
        });
    }

    void sums(const field *F, const Shape &s) const {
        masks_split_cases = true;
        for (const int sign : {1, -1})
            claim(sign > 0 ? "add" : "sub", [&](Claim &c) {
                fe *a = c.room(s), *b = c.room(s), *r = c.room(s);
                const Value x = c.any(a, s, tight), y = c.any(b, s, tight);
                (sign > 0 ? F->add : F->sub)(F, r, a, b);
                c.require(r, s, tight, x + sign * y);
            });
        claim("tighten", [&](Claim &c) {
            fe *a = c.room(s);
            const Value x = c.any(a, s, loose);
            fe_tighten(F, a, a);
            c.require(a, s, tight, x);
        });
        masks_split_cases = false;
        hadamard(F, s);
    }

    void hadamard(const field *F, const Shape &s) const {
        claim("hadamard", [&](Claim &c) {
            fe *a = c.room(s), *b = c.room(s), *r = c.room(s, 2);
            const Value x = c.any(a, s, tight), y = c.any(b, s, tight);
            F->hadamard(F, r, a, b);
            c.require(r, s, loose, x + y);
            c.require(r + s.words, s, loose, x + -1 * y);
        });
    }

    void dot(const std::string &name, const Dot &routine, const Shape &s, const Shape &of_b,
             size_t count, const std::function<Value(Claim &)> &earlier = {}) const {
        claim(name + " of " + std::to_string(count) + " terms", [&](Claim &c) {
            fe *a = c.room(s, count), *b = c.room(s, count), *r = c.room(s);
            Value sum = earlier ? earlier(c) : Value();
            for (size_t at = 0; at < count * s.words; at += s.words)
                sum = std::move(sum) + c.any(a + at, s, tight) * c.any(b + at, of_b, tight);
            routine(r, a, b, static_cast<ptrdiff_t>(s.words), count);
            earlier_columns = nullptr;
            c.require(r, s, tight, over_r() * sum);
        });
    }
};

struct LaneProver : Prover {
    const lane_field *L;
    unsigned lane;

    // The value that has the given lane, or one of the same pair.
    Shape shape(unsigned degree, bool paired, unsigned at) const {
        const size_t lanes = L->unit.lanes, h = (n + 1) / 2, pair = at & ~1U;
        const bool halved = paired && degree == 1;
        Shape s{lanes * (halved ? h : paired ? n : degree * n), std::vector<Places>(degree)};
        for (size_t part = 0; part < degree; part++)
            for (size_t j = 0; j < (halved ? 2 * h : n); j++)
                s.parts[part].push_back(halved   ? j % h * lanes + pair + j / h
                                        : paired ? j * lanes + pair + part
                                                 : (part * n + j) * lanes + at);
        return s;
    }

    // Each value of a, with or without that of b.
    static lane_mix mix_of(unsigned values, int sign, unsigned turned = 0) {
        lane_mix how{};
        for (unsigned i = 0; i < values; i++)
            set_lane(&how, i, i ^ turned, sign, values + i);
        return how;
    }

    void layout(const field *F, const lane_layout *layout) const {
        const bool paired = layout->values < L->unit.lanes;
        const std::string name =
            (F->degree == 1 ? "Fp " : "Fp2 ") + std::string(paired ? "paired" : "full");
        const Shape s = shape(F->degree, paired, lane);
        products(name, F, layout->mul_raw, layout->sqr_raw, s, raw);
        for (const int sign : {0, 1, -1})
            for (const unsigned turned : {0, 1})
                claim(name + " mix", [&](Claim &c) {
                    const lane_mix how = mix_of(layout->values, sign, turned);
                    fe *a = c.room(s), *b = c.room(s), *r = c.room(s);
                    const Value x =
                        c.any(a, shape(F->degree, paired, lane ^ turned << paired), raw);
                    const Value y = c.any(b, s, raw);
                    seems_constant = !turned;
                    layout->mix(F, r, a, b, &how);
                    c.require(r, s, sign ? loose : tight, x + sign * y);
                });
    }

    void unrolled_pairs(const inlined_routines &inlined) const {
        const Shape s = shape(1, true, lane);
        products("inlined", &L->single, inlined.mul, inlined.sqr, s, raw);
        if (inlined.by_table)
            table(inlined);
        for (const factor_use use : {TIMES_FACTOR, TIMES_ITSELF, TIMES_CURVE, SQUARED})
            for (int sign = -1; sign <= 1 && n == 10; sign++)
                claim("factor", [&](Claim &c) {
                    const lane_mix how = mix_of(L->unit.lanes / 2, sign);
                    fe *x[] = {c.room(s), c.room(s), c.room(s), c.room(s)}, *r = c.room(s);
                    Value v[4];
                    for (int i = 0; i < 4; i++)
                        v[i] = c.any(x[i], s, i == 2 && use == TIMES_CURVE ? tight : raw);
                    const Value left = v[0] + sign * v[1], right = v[2] + sign * v[3];
                    inlined.use_factor(&L->single, r, x, &how, use);
                    const Value &other = use == TIMES_FACTOR  ? right
                                         : use == TIMES_CURVE ? v[2]
                                                              : left;
                    c.require(r, s, raw, over_r() * (left * other));
                });
    }

    void table(const inlined_routines &inlined) const {
        const Shape s = shape(1, true, lane);
        for (const int sign : {0, 1, -1})
            claim("product by a table", [&](Claim &c) {
                const lane_mix how = mix_of(L->unit.lanes / 2, sign);
                fe *x[] = {c.room(s), c.room(s)}, *table = c.room(s, n), *r = c.room(s);
                const Value a = c.any(x[0], s, raw), b = c.any(x[1], s, raw);
                const Value constant = c.any(table, s, tight);
                inlined.by_table(&L->single, r, table, x, &how);
                c.require(r, s, raw, over_r() * ((a + sign * b) * constant));
            });
    }

    // Terms can be 0, so a length stands for the shorter ones that take the same steps. A wide dot
    // product carries after each block, and after a last part unless that is short.
    std::set<size_t> lengths(size_t limit, bool wide) const {
        const size_t block = L->terms_per_carry, uncarried = std::max<size_t>(block / 2, 2) - 1;
        if (!wide)
            return {1, limit};
        return {1, 2, std::min(limit, uncarried), std::min(limit, 2 * block + 1)};
    }

    // A wide dot product may have 2^30 terms. So it starts from what any earlier blocks can leave.
    Value earlier_blocks(Claim &c, size_t terms) const {
        const Shape both = shape(2, false, lane);
        Places places = both.parts[0];
        places.insert(places.end(), both.parts[1].begin(), both.parts[1].end());
        fe *columns = c.room(both);
        earlier_columns = columns;
        return c.any_columns(columns, places, terms * (2 * p - 1) * (2 * p - 1),
                             SPLITS_PRODUCTS(radix_bits));
    }

    void dots(unsigned degree) const {
        const size_t limit = L->dot_limit >> (degree - 1);
        const bool wide = takes_wide_products(L->unit, n, &L->by);
        for (const size_t count : lengths(limit, wide))
            for (const bool one_lane : {false, true}) {
                if (one_lane && count > 2 && n > LARGEST_UNROLLED) // where it is only a shuffle
                    continue;
                const unsigned of_b = lane ^ one_lane;
                const auto routine = [&](fe *r, const fe *a, const fe *b, ptrdiff_t step,
                                         size_t k) {
                    L->dots[degree - 1](L, r, a, step, one_lane ? b + of_b : b, step, k, one_lane);
                };
                dot(degree == 1 ? "dot" : "Fp2 dot", routine, shape(degree, false, lane),
                    shape(degree, false, of_b), count, [&](Claim &c) {
                        return wide && count < limit ? earlier_blocks(c, limit - count) : Value();
                    });
            }
    }

    void winograd(size_t count) const {
        const Shape s = shape(2, false, lane), of_b = shape(2, false, lane ^ 1);
        const auto step = static_cast<ptrdiff_t>(s.words);
        claim("Winograd of " + std::to_string(count) + " terms", [&](Claim &c) {
            fe *a = c.room(s, count + 1), *b = c.room(s, count + 1), *r = c.room(s);
            std::vector<Value> x(count + 1, Value(2)), y = x;
            for (size_t k = 0; k < count; k++)
                x[k] = c.any(a + (k + 1) * step, s, tight),
                y[k] = c.any(b + (k + 1) * step, of_b, tight);
            Value sum = (Dyadic(1) << static_cast<long>(n * radix_bits)) *
                        (c.any(a, s, tight) + c.any(b, of_b, tight));
            for (size_t k = 0; k < count; k += 2)
                sum = std::move(sum) + (x[k] + y[k + 1]) * (x[k + 1] + y[k]);
            const winograd_terms terms{a + step, a, b + step, b, step, step, count, lane ^ 1};
            L->karatsuba.winograd(&L->single2.fp2, r, &terms, {});
            c.require(r, s, tight, over_r(1) * sum);
        });
    }

    void karatsuba(const field *W) const {
        products("Fp2 vector", W, W->mul, W->sqr, shape(2, false, lane), tight);
        hadamard(W, shape(2, false, lane));
        dots(2);
        for (const size_t count : {1, MAX_WINOGRAD_TERMS - 1, +MAX_WINOGRAD_TERMS})
            winograd(count);
    }

    void all(unsigned degree, const inlined_routines &inlined) const {
        const field *F = degree == 1 ? &L->single : &L->single2.fp2, *W = &L->vector;
        const lane_routines *routines = degree == 1 ? &L->fp : &L->fp2;
        if (degree == 1 || n != lane_limbs_for(L->unit, F->mod.bits, 1)) { // else it is Fp's own
            sums(W, shape(1, false, lane));
            products("vector", W, W->mul, W->sqr, shape(1, false, lane), tight);
            dots(1);
        }
        layout(F, &routines->full);
        if (routines->paired.values != routines->full.values)
            layout(F, &routines->paired);
        if (degree == 1 && has_unrolled_pairs(L->unit, n, F->mod.bits))
            unrolled_pairs(inlined);
        if (degree == 2 && L->karatsuba.mul)
            karatsuba(F->vector);
    }
};

void prove_1x8(const mpz_class &p, const field *F) {
    const auto *S = reinterpret_cast<const field_1x8 *>(F);
    const Prover prover{p, RADIX_1X8, S->n};
    Shape s{F->words, {{}}};
    for (size_t j = 0; j < F->words; j++)
        s.parts[0].push_back(j);
    prover.sums(F, s);
    seems_constant = F->words == LIMBS_1X8 * tile_1x8(F->mod.bits); // the number of tiles
    prover.products("1x8", F, F->mul, F->sqr, s, tight);
    const auto routine = [&](fe *r, const fe *a, const fe *b, ptrdiff_t step, size_t count) {
        F->dot(F, r, a, step, b, step, count);
    };
    prover.dot("dot", routine, s, s, S->dot_limit);
}

// Any columns and carry become limbs and a carry, with the same sum.
void prove_carry_vector() {
    for (const limb last : {0, 1})
        prove("carry_vector", 1, RADIX_1X8, [&](Claim &) {
            std::vector<Id> given(LIMBS_1X8), top(1);
            trace->input(mpz_class(1) << 512, UINT64_MAX, given);
            trace->input((UINT64_MAX >> RADIX_1X8) + 1, UINT64_MAX, top);
            limb columns[LIMBS_1X8], carry[] = {word_of(top[0]), last};
            std::transform(given.begin(), given.end(), columns, word_of);
            real_carry_vector(columns, carry);
            Form change{{top[0], -1}, {ONE, -Dyadic(int128{last})}};
            for (long j = 0; j < LIMBS_1X8; j++) {
                const Id id = unsigned_node(columns[j]);
                if (trace->nodes[id].high >> RADIX_1X8 != 0)
                    throw Unproved("a limb may be too large");
                change[id] += Dyadic(1) << j * RADIX_1X8;
                change[given[j]] += Dyadic(-1) << j * RADIX_1X8;
            }
            for (const limb part : carry)
                change[unsigned_node(part)] += Dyadic(1) << long{LIMBS_1X8} * RADIX_1X8;
            if (!expand(*trace, change, 0).empty() || carry[1] > 1 ||
                trace->nodes[unsigned_node(carry[0])].high > trace->nodes[top[0]].high)
                throw Unproved("a carry may be lost");
        });
}

const std::map<std::string, std::pair<const lane_code *, const inlined_routines *>> units{
    {"ifma", {&lane_code_ifma, &inlined_ifma}},
    {"avx_ifma", {&lane_code_avx_ifma, &inlined_avx_ifma}},
    {"avx512f", {&lane_code_avx512f, &inlined_avx512f}}};

void prove_field(const std::string &unit, unsigned degree, unsigned lane, const mpz_class &p) {
    const size_t bits = mpz_sizeinbase(p.get_mpz_t(), 2);
    limb limbs[MAX_LIMBS] = {};
    mpz_export(limbs, nullptr, -1, sizeof(limb), 0, 0, p.get_mpz_t());
    alignas(64) static limb room[1 << 16];
    if (unit == "1x8")
        return prove_1x8(p, field_init_1x8(room, code_1x8_ifma, limbs, bits));
    const auto [code, inlined] = units.at(unit);
    auto *L = reinterpret_cast<lane_field *>(room);
    field_init_lanes(L, code, limbs, bits, degree);
    LaneProver{{p, code->unit.radix_bits, L->single.words}, L, lane % code->unit.lanes}.all(
        degree, *inlined);
}

void print_widths(const std::string &unit, unsigned degree) {
    for (size_t bits = 3; bits <= MAX_PRIME_BITS; bits++)
        if (unit == "1x8")
            std::cout << bits << ' ' << limbs_1x8(bits) << '\n';
        else if (lane_limbs_for(units.at(unit).first->unit, bits, 2) <= MAX_RADIX_LIMBS)
            std::cout << bits << ' ' << lane_limbs_for(units.at(unit).first->unit, bits, degree)
                      << '\n';
}

} // namespace

int main(int argc, char **argv) try {
    if (argc == 3) {
        print_widths(argv[1], std::stoi(argv[2]));
        return 0;
    }
    if (argc == 5)
        prove_field(argv[1], std::stoi(argv[2]), std::stoi(argv[3]), mpz_class(argv[4], 16));
    else
        prove_carry_vector();
    std::cout << claims_proved << '\n';
} catch (const std::exception &failure) {
    std::cout << failure.what() << '\n';
    return 1;
}
