#include "lanes.h"

#include <cstring>

Trace *trace;
bool masks_split_cases, seems_constant;
const void *earlier_columns;

namespace {

constexpr uint64_t TAG = 0xa5c396e1;
constexpr int128 WORD = int128{1} << 64;

bool is_node(uint64_t word) {
    return word >> 32 == TAG;
}

bool is_number(uint64_t word) {
    return !is_node(word) && word != UNKNOWN;
}

uint64_t number(uint64_t x) {
    if (!is_number(x))
        throw Unproved("a branch, address or shift depends on an operand");
    return x;
}

// Congruent to the word modulo 2^64.
Id node_of(uint64_t word) {
    if (word == UNKNOWN)
        throw Unproved("a result depends on another lane, or on unwritten memory");
    return is_node(word) ? static_cast<Id>(word) : trace->constant(static_cast<int64_t>(word));
}

// The node that equals the word, read as a number from `least` on. All overflows are found here.
Id read(uint64_t word, int128 least) {
    const Id id = node_of(word);
    const auto wraps = [&](int128 x) { return (x - least) >> 64; };
    const Node &x = trace->nodes[id];
    for (const auto sharpen : {sharpen_by_terms, sharpen_by_value})
        if (wraps(x.low) != wraps(x.high))
            sharpen(*trace, id);
    if (wraps(x.low) != wraps(x.high))
        throw Unproved("a column may overflow");
    return trace->affine(id, 1, -wraps(x.low) * WORD);
}

// 2^bits - 1, for 0 < bits < 64, gives bits. Other words give 0.
unsigned bits_of_mask(uint64_t word) {
    return is_number(word) && (word & (word + 1)) == 0 ? __builtin_popcountll(word) % 64 : 0;
}

bool is_within(uint64_t word, int128 low, int128 high) {
    return is_node(word) && trace->nodes[node_of(word)].low >= low &&
           trace->nodes[node_of(word)].high <= high;
}

bool is_mask(uint64_t word) {
    return is_within(word, -1, 0) && !is_within(word, 0, 0);
}

// The value of a node that has two, in the present case.
int128 decide(Id id) {
    const Node x = trace->nodes[id];
    if (x.kind == Kind::AFFINE && x.k != 0)
        return x.k * decide(x.a) + x.c;
    if (x.high - x.low > 1)
        throw Unproved("a mask may have more than two values");
    return trace->at_least(id, x.high) ? x.high : x.low;
}

template <class Rule> uint64_t apply(uint64_t a, uint64_t b, uint64_t of_numbers, Rule rule) {
    if (a == UNKNOWN || b == UNKNOWN)
        return UNKNOWN;
    return is_node(a) || is_node(b) ? rule() : number(of_numbers);
}

// sum + a part of the product of so many low bits of a and b.
template <class Part>
uint64_t multiply_add(uint64_t sum, uint64_t a, uint64_t b, unsigned bits, Part part) {
    if (a == 0 || b == 0)
        return sum;
    if (sum == UNKNOWN || a == UNKNOWN || b == UNKNOWN)
        return UNKNOWN;
    const Id x = trace->remainder(node_of(a), bits), y = trace->remainder(node_of(b), bits);
    return lane_add(sum, word_of(part(trace->product(x, y))));
}

} // namespace

uint64_t word_of(Id id) {
    const Node &x = trace->nodes[id];
    return x.is_constant() ? number(static_cast<uint64_t>(x.c)) : TAG << 32 | id;
}

Id unsigned_node(uint64_t word) {
    return read(word, 0);
}

uint64_t lane_add(uint64_t a, uint64_t b) {
    return apply(a, b, a + b, [=] { return word_of(trace->sum(node_of(a), node_of(b), 1)); });
}

uint64_t lane_sub(uint64_t a, uint64_t b) {
    return apply(a, b, a - b, [=] { return word_of(trace->sum(node_of(a), node_of(b), -1)); });
}

uint64_t lane_mul(uint64_t a, uint64_t b) {
    return apply(a, b, a * b, [=] { return word_of(trace->product(node_of(a), node_of(b))); });
}

uint64_t lane_shl(uint64_t a, uint64_t b) {
    return lane_mul(a, uint64_t{1} << number(b));
}

uint64_t lane_lshr(uint64_t a, uint64_t b) {
    return apply(a, b, a >> number(b), [=]() -> uint64_t {
        if (b == 63) // a test of the sign
            return !trace->at_least(read(a, -WORD / 2), 0);
        return word_of(trace->carry(read(a, 0), b));
    });
}

uint64_t lane_ashr(uint64_t a, uint64_t b) {
    return apply(a, b, static_cast<int64_t>(a) >> number(b),
                 [=] { return word_of(trace->carry(read(a, -WORD / 2), b)); });
}

uint64_t lane_and(uint64_t a, uint64_t b) {
    if (a == 0 || b == 0)
        return 0;
    if (is_mask(a) || (is_number(a) && !is_mask(b)))
        std::swap(a, b); // b is the mask
    return apply(a, b, a & b, [=] {
        if (b == UINT64_MAX)
            return a;
        if (bits_of_mask(b))
            return word_of(trace->remainder(node_of(a), bits_of_mask(b)));
        if (is_mask(b))
            return masks_split_cases ? lane_and(a, static_cast<uint64_t>(decide(node_of(b))))
                                     : lane_mul(a, lane_sub(0, b));
        if (is_within(a, 0, 1) && is_within(b, 0, 1))
            return lane_mul(a, b);
        throw Unproved("no rule for this AND");
    });
}

uint64_t lane_or(uint64_t a, uint64_t b) {
    return apply(a, b, a | b, [=] {
        if (a != 0 && b != 0)
            throw Unproved("no rule for this OR");
        return a | b;
    });
}

uint64_t lane_xor(uint64_t a, uint64_t b) {
    if (is_number(a))
        std::swap(a, b);
    return apply(a, b, a ^ b, [=] {
        if (b == 0)
            return a;
        if (b == UINT64_MAX || (bits_of_mask(b) && is_within(a, 0, b)))
            return lane_sub(b, a);
        throw Unproved("no rule for this XOR");
    });
}

uint64_t lane_public(uint64_t a, uint64_t b) {
    return number(a), number(b);
}

uint64_t lane_add_low(uint64_t sum, uint64_t a, uint64_t b) {
    return multiply_add(sum, a, b, 52, [](Id whole) { return trace->remainder(whole, 52); });
}

uint64_t lane_add_high(uint64_t sum, uint64_t a, uint64_t b) {
    return multiply_add(sum, a, b, 52, [](Id whole) { return trace->carry(whole, 52); });
}

uint64_t lane_add_whole(uint64_t sum, uint64_t a, uint64_t b) {
    return multiply_add(sum, a, b, 32, [](Id whole) { return whole; });
}

bool lane_greater(uint64_t a, uint64_t b) {
    return trace->at_least(read(a, 0), int128{number(b)} + 1);
}

void start_columns(void *columns, int byte, size_t size) {
    if (earlier_columns)
        memcpy(columns, earlier_columns, size);
    else
        memset(columns, byte, size);
}
