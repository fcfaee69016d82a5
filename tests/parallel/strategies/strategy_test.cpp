#include "fixtures.h"

namespace {

// At 511 bits, like those of the adx back end and of the ifma one on Zen 4 and on Zen 5.
routine_costs scalarCosts() {
    return costs_scaled({1, 44, 41, 4.4, 23, 30}, 1, 511);
}

routine_costs laneCosts(bool halved) {
    const routine_costs zen4 = {8, 120, 97, 14, 58, 75, 0, 20, {}, 150};
    const routine_costs zen5 = {8, 68, 64, 10, 31, 44, 0, 15, {}, 90};
    const lane_measures measured = {{8, 52, 32}, 10, halved ? zen4 : zen5, halved};
    return costs_of_lanes(&measured, 511, 2, 1);
}

using SplitPoints = std::vector<uint32_t>;

std::vector<SplitPoints> everyStrategy(uint32_t from, uint32_t to) {
    std::vector<SplitPoints> all;
    if (to - from == 1)
        all.emplace_back();
    for (uint32_t middle = from + 1; middle < to; middle++) {
        for (const SplitPoints &left : everyStrategy(from, middle)) {
            for (const SplitPoints &right : everyStrategy(middle, to)) {
                SplitPoints &tree = all.emplace_back(1, middle);
                tree.insert(tree.end(), left.begin(), left.end());
                tree.insert(tree.end(), right.begin(), right.end());
            }
        }
    }
    return all;
}

// Walks the strategy with a stack, as an implementation would, and adds up each edge.
double workOf(const SplitPoints &split_points, const std::vector<step_cost> &steps) {
    std::vector<span> stack = {{0, static_cast<uint32_t>(steps.size())}};
    auto next = split_points.begin();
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

SplitPoints find(strategy_kind kind, const std::vector<step_cost> &steps, unsigned workers = 1) {
    SplitPoints split_points(steps.size());
    EXPECT_TRUE(strategy_find(split_points.data(), kind, steps.data(),
                              static_cast<uint32_t>(steps.size()), workers, 1));
    split_points.pop_back();
    return split_points;
}

TEST(OptimalStrategy, IsAsCheapAsTheBestOfAllTrees) {
    std::mt19937 random(7);
    for (uint32_t n = 1; n <= 9; n++) {
        const std::vector<SplitPoints> all = everyStrategy(0, n);
        for (int trial = 0; trial < 25; trial++) {
            std::vector<step_cost> steps(n);
            for (step_cost &step : steps)
                for (effort *e : {step.descend, step.descend + 1, step.carry, step.carry + 1})
                    e->work = e->span = static_cast<float>(1 + random() % 200);
            double least = INFINITY;
            for (const SplitPoints &tree : all)
                least = std::min(least, workOf(tree, steps));
            ASSERT_EQ(workOf(find(STRATEGY_OPTIMAL, steps), steps), least);
            ASSERT_EQ(std::count(all.begin(), all.end(), find(STRATEGY_PARALLEL, steps, 3)), 1);
        }
    }
}

// Hutchinson and Karabina's cost: each curve's chain, and then its evaluations.
double perCurveTime(const SplitPoints &split_points, const std::vector<step_cost> &steps,
                    const per_curve_walk &walk) {
    std::vector<span> stack = {{0, walk.n}};
    auto next = split_points.begin();
    double time = 0;
    for (const step_cost &step : steps) {
        span node = stack.back();
        for (stack.pop_back(); span_size(node) > 1; node.to = *next++) {
            stack.push_back({*next, node.to});
            for (uint32_t i = *next; i < node.to; i++)
                time += steps.at(i).descend[*next - node.from > 1 ? FOR_INNER : FOR_LEAF].span;
        }
        uint32_t points = walk.auxiliary_points;
        for (const span &stored : stack)
            points += span_size(stored) > 1 ? walk.inner_points : 1;
        time += per_curve_step(&step, points, walk.workers);
    }
    return time;
}

TEST(PerCurveStrategy, IsAsFastAsTheBestOfAllTrees) {
    std::mt19937 random(7);
    for (uint32_t n = 1; n <= 8; n++) {
        const std::vector<SplitPoints> all = everyStrategy(0, n);
        for (uint32_t trial = 0; trial < 24; trial++) {
            std::vector<step_cost> steps(n);
            for (step_cost &step : steps)
                for (effort *e :
                     {step.descend, step.descend + 1, step.carry, &step.own, &step.codomain})
                    e->work = e->span = static_cast<float>(1 + random() % 200);
            const per_curve_walk walk = {steps.data(), n, 1U << trial % 4, 1 + trial / 4 % 2,
                                         trial / 8};
            double least = INFINITY;
            for (const SplitPoints &tree : all)
                least = std::min(least, perCurveTime(tree, steps, walk));
            SplitPoints found(n);
            ASSERT_TRUE(per_curve_find(found.data(), &walk));
            ASSERT_EQ(perCurveTime(found, steps, walk), least);
        }
    }
}

TEST(PerCurveStrategy, SharesEvaluationsOutInTurns) {
    step_cost step{};
    step.carry[FOR_LEAF] = {10, 10};
    for (const auto &[points, time] : {std::pair{0U, 0}, {1U, 10}, {4U, 10}, {5U, 20}, {9U, 30}})
        EXPECT_EQ(per_curve_step(&step, points, 4), time);
}

// The parallel search is a heuristic, so it is held against every tree, each simulated whole.
TEST(ParallelPlanner, ComesCloseToExhaustiveSearchOnSmallWalks) {
    const std::vector<std::vector<uint32_t>> walks = {
        {3, 5, 7, 11, 13, 17, 19}, {5, 29, 61, 127, 251, 587}, {101, 103, 107, 109, 113, 127, 131}};
    double worst = 1, sum = 0, cases = 0;
    for (const routine_costs &costs : {scalarCosts(), laneCosts(true), laneCosts(false)}) {
        for (unsigned workers : {2, 3, 4, 8}) {
            for (size_t turn = 0; turn < 2 * walks.size(); turn++) {
                const std::vector<uint32_t> &degrees = walks[turn / 2];
                const auto n = static_cast<uint32_t>(degrees.size());
                walk_setting setting{};
                cost_model_init(&setting.model, costs);
                setting.workers = workers, setting.points = 1 + turn % 2, setting.clear = CLEAR_ALL;
                std::vector<multiplier> chains(n);
                std::vector<degree_plan> plans(n);
                std::vector<const degree_plan *> steps(n);
                for (size_t i = 0; i < n; i++) {
                    multiplier_init(&chains[i], degrees[i]);
                    ASSERT_TRUE(degree_plan_init(&plans[i], &setting, &chains[i]));
                    steps[i] = &plans[i];
                }
                const auto timeOf = [&](const uint32_t *split_points) {
                    walk_spec spec = {&setting, STRATEGY_PARALLEL, steps.data(), n};
                    spec.split_points = split_points;
                    walk_plan *plan = walk_plan_create(&spec);
                    plan->order.alone = false; // trees are compared, not whether to share them
                    const double time =
                        simulate(&plan->order, workers, sharing_costs(&costs), nullptr);
                    walk_plan_destroy(plan);
                    return time;
                };
                double least = INFINITY;
                for (const SplitPoints &tree : everyStrategy(0, n))
                    least = std::min(least, timeOf(tree.data()));
                const double ratio = timeOf(nullptr) / least;
                ASSERT_GE(ratio, 1);
                worst = std::max(worst, ratio), sum += ratio, cases++;
                for (degree_plan &plan : plans)
                    degree_plan_free(&plan);
            }
        }
    }
    std::cout << "over the best tree: " << sum / cases << " on average, " << worst << " at worst\n";
    EXPECT_LT(sum / cases, 1.03);
    EXPECT_LT(worst, 1.15);
}

TEST(MultiplicativeStrategy, SplitsOffOneStepAtATime) {
    EXPECT_EQ(find(STRATEGY_MULTIPLICATIVE, std::vector<step_cost>(5)), SplitPoints({1, 2, 3, 4}));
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
               isogeny_formula formula = FORMULA_HYBRID, routine_costs costs = scalarCosts())
        : owner(makeEngine(csidh512Prime(),
                           {&backend_portable, formula, strategy, workers, nullptr})),
          chains(74) {
        owner->costs = costs;
        for (size_t i = 0; i < chains.size(); i++)
            multiplier_init(&chains[i], builtin_params[0]->factors[i]);
        planner.reset(csidh_planner_create(owner.get(), builtin_params[0], chains.data(), {style}));
        plan = csidh_plan_round(planner.get(), everyDegree().data(), nullptr);
    }

    double time() const {
        return simulate(&plan->order, owner->options.workers, sharing_costs(&owner->costs),
                        nullptr);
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

TEST(ParallelPlanner, PushesMorePointsWhereChainsCostMoreAndStillGainsFromThreads) {
    const auto pushed = [](const FirstRound &round) {
        uint32_t points = 0;
        for (uint32_t i = 0; i < round.plan->order.count; i++)
            if (round.plan->tasks[i].kind == TASK_XEVAL)
                points += span_size(round.plan->tasks[i].range);
        return points;
    };
    const routine_costs lanes = laneCosts(false);
    const FirstRound alone(STYLE_OAYT, STRATEGY_OPTIMAL, 1, FORMULA_HYBRID, lanes);
    routine_costs slowChains = lanes;
    slowChains.xdbladd[0] *= 2, slowChains.xdbladd[1] *= 2;
    EXPECT_GT(pushed(FirstRound(STYLE_OAYT, STRATEGY_OPTIMAL, 1, FORMULA_HYBRID, slowChains)),
              pushed(alone));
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
        ASSERT_EQ(csidh_plan_round(round.planner.get(), left.data(), nullptr)->step_count,
                  std::count(left.begin(), left.end(), true));
        ASSERT_EQ(csidh_plan_round(round.planner.get(), all.data(), nullptr), round.plan);
    }
}

} // namespace
