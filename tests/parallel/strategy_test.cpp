#include "fixtures.h"

namespace {

using Middles = std::vector<uint32_t>;

std::vector<Middles> everyStrategy(uint32_t from, uint32_t to) {
    std::vector<Middles> all;
    if (to - from == 1)
        all.emplace_back();
    for (uint32_t middle = from + 1; middle < to; middle++) {
        for (const Middles &left : everyStrategy(from, middle)) {
            for (const Middles &right : everyStrategy(middle, to)) {
                Middles &tree = all.emplace_back(1, middle);
                tree.insert(tree.end(), left.begin(), left.end());
                tree.insert(tree.end(), right.begin(), right.end());
            }
        }
    }
    return all;
}

// Walks the strategy with a stack, as an implementation would, and adds up each edge.
double workOf(const Middles &middles, const std::vector<step_cost> &steps) {
    std::vector<span> stack = {{0, static_cast<uint32_t>(steps.size())}};
    auto next = middles.begin();
    double work = 0;
    for (const step_cost &step : steps) {
        span node = stack.back();
        for (stack.pop_back(); span_size(node) > 1; node.to = *next++) {
            stack.push_back({*next, node.to});
            for (uint32_t i = *next; i < node.to; i++)
                work += steps.at(i).descend[*next - node.from > 1 ? FOR_INNER : FOR_LEAF].work;
        }
        for (const span &stored : stack)
            work += step.carry[span_size(stored) > 1 ? FOR_INNER : FOR_LEAF].work;
    }
    return work;
}

Middles find(strategy_kind kind, const std::vector<step_cost> &steps, unsigned workers = 1) {
    Middles middles(steps.size());
    EXPECT_TRUE(strategy_find(middles.data(), kind, steps.data(),
                              static_cast<uint32_t>(steps.size()), workers));
    middles.pop_back();
    return middles;
}

TEST(OptimalStrategy, IsAsCheapAsTheBestOfAllTrees) {
    std::mt19937 random(7);
    for (uint32_t n = 1; n <= 9; n++) {
        const std::vector<Middles> all = everyStrategy(0, n);
        for (int trial = 0; trial < 25; trial++) {
            std::vector<step_cost> steps(n);
            for (step_cost &step : steps)
                for (effort *e : {step.descend, step.descend + 1, step.carry, step.carry + 1})
                    e->work = e->span = static_cast<float>(1 + random() % 200);
            double least = INFINITY;
            for (const Middles &tree : all)
                least = std::min(least, workOf(tree, steps));
            ASSERT_EQ(workOf(find(STRATEGY_OPTIMAL, steps), steps), least);
            ASSERT_EQ(std::count(all.begin(), all.end(), find(STRATEGY_PARALLEL, steps, 3)), 1);
        }
    }
}

TEST(MultiplicativeStrategy, SplitsOffOneStepAtATime) {
    EXPECT_EQ(find(STRATEGY_MULTIPLICATIVE, std::vector<step_cost>(5)), Middles({1, 2, 3, 4}));
}

using Stepping = std::array<bool, 74>;

Stepping everyDegree() {
    Stepping all{};
    all.fill(true);
    return all;
}

// Plans of CSIDH-512's first round, with costs that are the same on every machine.
class FirstRound {
public:
    FirstRound(csidh_style style, strategy_kind strategy, unsigned workers,
               isogeny_formula formula = FORMULA_HYBRID, kernel_costs costs = costs_of_adx(8))
        : owner(
              makeEngine(csidh512Prime(), {BACKEND_PORTABLE, formula, strategy, workers, nullptr})),
          chains(74) {
        owner->costs = costs;
        for (size_t i = 0; i < chains.size(); i++)
            multiplier_init(&chains[i], builtin_params[0]->factors[i]);
        planner.reset(csidh_planner_create(owner.get(), builtin_params[0], chains.data(), {style}));
        plan = csidh_plan_round(planner.get(), everyDegree().data());
    }

    double time() const {
        return simulate(&plan->order, owner->options.workers, owner->costs.handover, nullptr);
    }

    long tasks(task_kind kind, uint32_t step) const {
        return std::count_if(plan->tasks, plan->tasks + plan->order.count,
                             [&](const walk_task &t) { return t.kind == kind && t.step == step; });
    }

    Engine owner;
    std::vector<multiplier> chains;
    std::unique_ptr<csidh_planner, void (*)(csidh_planner *)> planner{nullptr,
                                                                      csidh_planner_destroy};
    const walk_plan *plan;
};

TEST(ParallelPlanner, BeatsTheThreadedSequentialTreeInTheModel) {
    for (csidh_style style : {STYLE_MCR, STYLE_OAYT, STYLE_DUMMY_FREE}) {
        const double alone = FirstRound(style, STRATEGY_OPTIMAL, 1).time();
        EXPECT_LT(alone, FirstRound(style, STRATEGY_MULTIPLICATIVE, 1).time());
        EXPECT_GT(alone / FirstRound(style, STRATEGY_PARALLEL, 2).time(), 1.6);
        for (unsigned workers : {4, 8, 16})
            EXPECT_LT(FirstRound(style, STRATEGY_PARALLEL, workers).time(),
                      FirstRound(style, STRATEGY_OPTIMAL, workers).time());
    }
}

TEST(ParallelPlanner, GivesResultantsAndEvaluationsTasksOfTheirOwn) {
    for (isogeny_formula formula : {FORMULA_HYBRID, FORMULA_SQRT_VELU}) {
        const FirstRound round(STYLE_OAYT, STRATEGY_PARALLEL, 8, formula);
        EXPECT_GE(round.tasks(TASK_CODOMAIN_RESULTANT, 70), 2);
        EXPECT_GE(round.tasks(TASK_XEVAL, 70), 2);
    }
}

TEST(ParallelPlanner, PushesMorePointsWhereThereAreLanesAndStillGainsFromThreads) {
    const auto pushed = [](const FirstRound &round) {
        uint32_t points = 0;
        for (uint32_t i = 0; i < round.plan->order.count; i++)
            if (round.plan->tasks[i].kind == TASK_XEVAL)
                points += span_size(round.plan->tasks[i].range);
        return points;
    };
    const kernel_costs lanes = costs_of_ifma(10, true);
    const FirstRound alone(STYLE_OAYT, STRATEGY_OPTIMAL, 1, FORMULA_HYBRID, lanes);
    EXPECT_GT(pushed(alone), pushed(FirstRound(STYLE_OAYT, STRATEGY_OPTIMAL, 1)));
    EXPECT_GT(alone.time() /
                  FirstRound(STYLE_OAYT, STRATEGY_PARALLEL, 2, FORMULA_HYBRID, lanes).time(),
              1.4);
}

TEST(PlanCache, KeepsRecentPlansAndSurvivesMoreThanItHolds) {
    FirstRound round(STYLE_OAYT, STRATEGY_PARALLEL, 2);
    const Stepping all = everyDegree();
    std::mt19937 random(1);
    for (int i = 0; i < 600; i++) {
        Stepping left{};
        std::generate_n(left.begin(), i < 300 ? 12 : 60, [&] { return random() % 2 == 1; });
        left[0] = true;
        ASSERT_EQ(csidh_plan_round(round.planner.get(), left.data())->step_count,
                  std::count(left.begin(), left.end(), true));
        ASSERT_EQ(csidh_plan_round(round.planner.get(), all.data()), round.plan);
    }
}

} // namespace
