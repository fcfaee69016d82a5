// The range of a column that Karatsuba's method has added to and subtracted from. This is the
// method of algebra.cpp, but it stops at carries, so that weights are small and it is quick.
#include "algebra.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace {

using Terms = std::vector<std::pair<Id, int128>>;

int128 add_product(int128 sum, int128 a, int128 b) {
    if (a <= -UNBOUNDED || a >= UNBOUNDED || __builtin_mul_overflow(a, b, &a) ||
        __builtin_add_overflow(sum, a, &sum))
        throw Unproved("a column has no useful bound");
    return sum;
}

// The node as multiples of ONE, and of nodes that are no sums.
Terms terms_of(const Trace &trace, Id node) {
    static std::vector<int128> weights; // all 0 between calls
    weights.resize(std::max(weights.size(), trace.nodes.size()));
    std::priority_queue<Id> waiting;
    const auto add = [&](Id id, int128 weight, int128 k) {
        if (weights[id] == 0)
            waiting.push(id);
        weights[id] = add_product(weights[id], weight, k);
    };
    Terms terms;
    for (add(node, 1, 1); !waiting.empty();) {
        const Id id = waiting.top();
        waiting.pop();
        const Node &x = trace.nodes[id];
        const int128 weight = std::exchange(weights[id], 0);
        if (weight == 0)
            continue;
        if (x.kind == Kind::SUM)
            add(x.a, weight, 1), add(x.b, weight, x.k);
        else if (x.kind == Kind::AFFINE && id != ONE)
            add(x.a, weight, x.k), add(ONE, weight, x.c);
        else
            terms.emplace_back(id, weight);
    }
    return terms;
}

} // namespace

void sharpen_by_terms(Trace &trace, Id column) {
    int128 low = 0, high = 0;
    const auto add = [&](int128 weight, int128 least, int128 most) {
        low = add_product(low, weight > 0 ? least : most, weight);
        high = add_product(high, weight > 0 ? most : least, weight);
    };
    std::unordered_map<uint64_t, int128> products;
    for (const auto &[id, weight] : terms_of(trace, column)) {
        const Node &x = trace.nodes[id];
        if (x.kind != Kind::PRODUCT) {
            add(weight, x.low, x.high);
            continue;
        }
        const Terms first = terms_of(trace, x.a), second = terms_of(trace, x.b);
        for (const auto &[u, j] : first)
            for (const auto &[v, k] : second) {
                int128 &sum = products[uint64_t{std::min(u, v)} << 32 | std::max(u, v)];
                sum = add_product(sum, weight, add_product(0, j, k));
            }
    }
    for (const auto &[ids, weight] : products) {
        const Node &u = trace.nodes[ids >> 32], &v = trace.nodes[static_cast<Id>(ids)];
        const auto [least, most] = times(u, v.low, v.high);
        add(weight, least, most);
    }
    trace.nodes[column].narrow(low, high);
}
