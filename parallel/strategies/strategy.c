#include "strategy.h"

#include <math.h>
#include <stdlib.h>

/* Both searches are dynamic programs over ranges of steps, shortest first, as in section 3.4 of
 * Chi-Dominguez and Rodriguez-Henriquez, "Optimal strategies for CSIDH". They differ in how a
 * split is priced. */
typedef struct search {
    const step_cost *steps;
    uint32_t n;
    float workers, price;
    step_cost *sums; /* sums[i] adds up `descend` and `carry` over the steps before i */
    /* The best subtree for [from, to) stands at both [from][to] and [to][from], so that the inner
     * loop reads two rows. Its `span` is its time on the given workers. */
    effort *best;
    uint32_t *middle;
} search;

static float larger(float a, float b) {
    return a > b ? a : b;
}

static effort minus(effort a, effort b) {
    return (effort){a.work - b.work, a.span - b.span};
}

static effort plus(effort a, effort b) {
    return (effort){a.work + b.work, a.span + b.span};
}

static inline effort split_effort(const search *s, uint32_t from, uint32_t middle, uint32_t to) {
    const size_t row = s->n + 1;
    const int left_kind = middle - from > 1, right_kind = to - middle > 1;
    effort left = s->best[from * row + middle], right = s->best[to * row + middle];
    effort descend = minus(s->sums[to].descend[left_kind], s->sums[middle].descend[left_kind]);
    effort carry = minus(s->sums[middle].carry[right_kind], s->sums[from].carry[right_kind]);

    /* Until the right subtree starts, the stored node is carried beside the left one. That takes as
     * long as the path through the left, the path of the stored node, or all the work shared out.
     */
    float work = descend.work + left.work + carry.work;
    float path = descend.span + left.span + s->steps[middle - 1].pause[right_kind];
    float time = larger(larger(path, carry.span), work / s->workers);
    return (effort){work + right.work, time + right.span};
}

/* Less work in a subtree leaves more room to carry the nodes above it, so work has a price even
 * where it costs no time. */
static inline void solve_range(search *s, uint32_t from, uint32_t to, bool parallel) {
    float least = INFINITY;
    uint32_t best = from + 1;
    for (uint32_t middle = from + 1; middle < to; middle++) {
        effort e = split_effort(s, from, middle, to);
        float cost = parallel ? e.span + s->price * e.work : e.work;
        best = cost < least ? middle : best;
        least = cost < least ? cost : least;
    }
    const size_t row = s->n + 1;
    s->best[from * row + to] = s->best[to * row + from] = split_effort(s, from, best, to);
    s->middle[from * row + to] = best;
}

static void solve(search *s, bool parallel) {
    const size_t row = s->n + 1;
    for (uint32_t i = 0; i < s->n; i++) {
        for (int kind = 0; kind < NODE_KINDS; kind++) {
            s->sums[i + 1].descend[kind] =
                plus(s->sums[i].descend[kind], s->steps[i].descend[kind]);
            s->sums[i + 1].carry[kind] = plus(s->sums[i].carry[kind], s->steps[i].carry[kind]);
        }
        s->best[i * row + i + 1] = s->best[(i + 1) * row + i] = s->steps[i].own;
    }
    for (uint32_t length = 2; length <= s->n; length++) {
        for (uint32_t from = 0; from + length <= s->n; from++) {
            if (parallel)
                solve_range(s, from, from + length, true);
            else
                solve_range(s, from, from + length, false);
        }
    }
}

static uint32_t *write_preorder(const search *s, uint32_t *out, uint32_t from, uint32_t to) {
    while (to - from > 1) {
        uint32_t middle = s->middle[(size_t)from * (s->n + 1) + to];
        *out++ = middle;
        out = write_preorder(s, out, from, middle);
        from = middle;
    }
    return out;
}

bool strategy_find(uint32_t *middles, strategy_kind kind, const step_cost *steps, uint32_t n,
                   unsigned workers) {
    if (kind == STRATEGY_MULTIPLICATIVE) {
        for (uint32_t i = 1; i < n; i++)
            middles[i - 1] = i;
        return true;
    }
    const size_t cells = ((size_t)n + 1) * (n + 1);
    search s = {
        .steps = steps,
        .n = n,
        .workers = (float)workers,
        .price = price_of_work(workers),
        .sums = calloc(n + 1, sizeof *s.sums),
        .best = calloc(cells, sizeof *s.best),
        .middle = calloc(cells, sizeof *s.middle),
    };
    bool found = s.sums && s.best && s.middle;
    if (found) {
        solve(&s, kind == STRATEGY_PARALLEL && workers > 1);
        write_preorder(&s, middles, 0, n);
    }
    free(s.sums);
    free(s.best);
    free(s.middle);
    return found;
}
