#include "algebra.h"

#include <utility>

namespace {

int128 to_int128(const mpz_class &x) {
    if (mpz_sizeinbase(x.get_mpz_t(), 2) >= 120)
        throw Unproved("a column has no useful bound");
    const mpz_class high = x >> 64, low = x - (high << 64);
    return int128{high.get_si()} * (int128{1} << 64) + low.get_ui();
}

// Makes a remainder a difference, if the value of its whole number shows what is dropped.
void settle(Trace &trace, Id id) {
    if (std::exchange(trace.nodes[id].tried, true))
        return;
    const Node x = trace.nodes[id];
    const Range range = range_of(trace, expand(trace, {{x.a, 1}}, 0));
    const auto bits = static_cast<unsigned>(x.k);
    const mpz_class dropped = range.low >> bits;
    if (dropped == range.high >> bits)
        static_cast<Formula &>(trace.nodes[id]) = {Kind::AFFINE, x.a, ONE, 1,
                                                   -to_int128(dropped << bits)};
}

// Replaces each node by its formula, from the last to the first. Every node is an integer, so its
// weight matters only modulo 2^wrap. Carries cancel most remainders, and a factor's are settled.
Form substitute(Trace &trace, Form form, bool is_factor, long wrap = 0) {
    Form left;
    while (!form.empty()) {
        auto last = form.extract(std::prev(form.end()));
        const Id id = last.key();
        Dyadic &weight = last.mapped();
        if (wrap && weight.bits() >= wrap)
            weight += -(Dyadic(((weight << -wrap) + (Dyadic(1) << -1)).floor()) << wrap);
        if (weight.sign() == 0)
            continue;
        if (is_factor && trace.nodes[id].kind == Kind::REMAINDER)
            settle(trace, id);
        const Node &x = trace.nodes[id];
        const auto bits = static_cast<long>(x.k);
        if (x.kind == Kind::AFFINE && id != ONE) {
            if (x.c != 0)
                form[ONE] += weight * x.c;
            weight = std::move(weight) * x.k;
        } else if (x.kind == Kind::SUM) {
            form[x.b] += x.k > 0 ? weight : -weight;
        } else if (x.kind == Kind::CARRY) {
            weight = std::move(weight) << -bits;
            form[x.b] += -weight;
        } else if (!(x.kind == Kind::REMAINDER && wrap && weight.low_bit() + bits >= wrap)) {
            left.insert(left.begin(), std::move(last));
            continue;
        }
        last.key() = x.a;
        if (auto moved = form.insert(std::move(last)); !moved.inserted)
            moved.position->second += moved.node.mapped();
    }
    return left;
}

// Where all limbs of an input have their weights, the input takes their place.
Form join_limbs(const Trace &trace, Form form) {
    for (auto at = form.begin(); at != form.end();) {
        const Node &first = trace.nodes[at->first];
        auto end = at;
        size_t j = 0;
        for (; end != form.end(); end++, j++) {
            const Node &x = trace.nodes[end->first];
            if (x.kind != Kind::LIMB || x.a != first.a || x.k != j ||
                end->second != at->second << static_cast<long>(j * trace.radix_bits))
                break;
        }
        if (j == 0 || j != trace.inputs[trace.nodes[first.a].k].limbs) {
            at++;
            continue;
        }
        form[first.a] += at->second;
        at = form.erase(at, end);
    }
    return form;
}

// Applies `change` to each row of a quadratic form's matrix, and transposes it.
template <class Change> Polynomial turn(Polynomial &&matrix, Change change) {
    Polynomial turned;
    for (auto &[row, form] : matrix)
        for (auto &[column, weight] : change(std::move(form)))
            turned[column].emplace_hint(turned[column].end(), row, std::move(weight));
    return turned;
}

struct Interval {
    Dyadic low, high;
    void add_product(const Interval &a, const Interval &b) {
        Dyadic least = a.low * b.low, most = least;
        for (const Dyadic &corner : {a.low * b.high, a.high * b.low, a.high * b.high}) {
            if ((-corner + least).sign() > 0)
                least = corner;
            if ((-corner + most).sign() < 0)
                most = corner;
        }
        low += least, high += most;
    }
    void add_multiple(const Dyadic &k, const Interval &a) {
        low += k * (k.sign() > 0 ? a.low : a.high), high += k * (k.sign() > 0 ? a.high : a.low);
    }
};

Interval interval_of(const Trace &trace, Id id) {
    const Node &x = trace.nodes[id];
    if (x.kind == Kind::INPUT)
        return {trace.inputs[x.k].least, trace.inputs[x.k].largest};
    if (x.high == UNBOUNDED)
        throw Unproved("a term has no bound");
    return {x.low, x.high};
}

Interval interval_of(const Trace &trace, const Polynomial &polynomial) {
    Interval total;
    for (const auto &[u, form] : polynomial) {
        if (form.size() == 1 && form.begin()->first == ONE) {
            total.add_multiple(form.begin()->second, interval_of(trace, u));
            continue;
        }
        Interval factor;
        for (const auto &[v, weight] : form)
            factor.add_multiple(weight, interval_of(trace, v));
        total.add_product(interval_of(trace, u), factor);
    }
    return total;
}

// The polynomial is k x + rest, for an assumed node x and any k. This k cancels x's highest limb.
Interval interval_given(Trace &trace, const Polynomial &polynomial, Id assumed) {
    Polynomial rest = polynomial;
    Form linear;
    for (auto &[id, form] : rest) {
        const Node &x = trace.nodes[id];
        const Dyadic weight = std::exchange(form[ONE], 0);
        for (size_t j = 0; x.kind == Kind::INPUT && j < trace.inputs[x.k].limbs; j++)
            linear[id + 1 + j] += weight << static_cast<long>(j * trace.radix_bits);
        if (x.kind != Kind::INPUT)
            linear[id] += weight;
    }
    Dyadic k;
    for (const auto &[id, weight] : substitute(trace, {{assumed, 1}}, false))
        if (trace.nodes[id].kind == Kind::LIMB)
            k = (linear[id] * weight.sign()) << -weight.low_bit();
    linear[assumed] += -k;
    Interval total = interval_of(trace, rest);
    total.add_multiple(1, interval_of(trace, expand(trace, linear, 0)));
    total.add_multiple(k, interval_of(trace, assumed));
    return total;
}

} // namespace

Polynomial expand(Trace &trace, const Form &form, long wrap) {
    const auto to_limbs = [&](Form f) { return substitute(trace, std::move(f), true); };
    const auto joined = [&](Form f) { return join_limbs(trace, std::move(f)); };
    Form linear;
    Polynomial matrix, result;
    for (auto &[id, weight] : substitute(trace, form, false, wrap)) {
        const Node &x = trace.nodes[id];
        if (x.kind != Kind::PRODUCT) {
            linear[id] = std::move(weight);
            continue;
        }
        matrix[x.a][x.b] += weight << -1; // symmetric, as a square's rows are otherwise partial
        matrix[x.b][x.a] += weight << -1;
    }
    matrix = turn(std::move(matrix), to_limbs);
    matrix = turn(std::move(matrix), [&](Form f) { return joined(to_limbs(std::move(f))); });
    matrix = turn(std::move(matrix), joined);
    for (auto &[id, weight] : joined(std::move(linear)))
        matrix[id][ONE] += weight;
    for (const auto &[u, row] : matrix)
        for (const auto &[v, weight] : row) {
            const auto [first, second] = std::minmax(u, v);
            (first == ONE ? result[second][ONE] : result[first][second]) += weight;
        }
    return result;
}

Range range_of(Trace &trace, const Polynomial &polynomial) {
    const Interval plain = interval_of(trace, polynomial);
    Range range{plain.low.ceiling(), plain.high.floor()};
    for (const Id assumed : trace.assumed) {
        const Interval given = interval_given(trace, polynomial, assumed);
        range = {std::max(range.low, given.low.ceiling()),
                 std::min(range.high, given.high.floor())};
    }
    return range;
}

void sharpen_by_value(Trace &trace, Id column) {
    const Interval found = interval_of(trace, expand(trace, {{column, 1}}, 0));
    trace.nodes[column].narrow(to_int128(found.low.ceiling()), to_int128(found.high.floor()));
}
