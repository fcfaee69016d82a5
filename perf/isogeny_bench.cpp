// KPS, xISOG and xEVAL of two points at 512 bits, by degree and by each method in its best index
// system. `full` is the share of the lanes' products that the same work needs on one lane.
#include "bench.h"

namespace {

constexpr uint32_t POINTS = 2;

class Isogeny {
public:
    Isogeny(Bench &bench, uint32_t degree, resultant_method method)
        : F(bench.F), model(new cost_model), E(bench.pair<curve>()), codomain(bench.pair<curve>()),
          points{bench.pair(), bench.pair()}, pairs{bench.pair<fe>(), bench.pair<fe>()} {
        cost_model_init(model.get(), bench.owner->costs);
        multiplier chain;
        multiplier_init(&chain, degree);
        ijk = choose_index_system(model.get(), &chain, {1U << method, POINTS, 1, false, false});
        whole = resultant_chunk_ranges(&ijk, 0, 1);
        storage.resize(kps_chunk_storage_size(&ijk, &whole));
        kps_chunk_init(&chunk, &ijk, &whole, storage.data(),
                       std::vector<char>(kps_chunk_scratch_size(&ijk, &whole)).data());
        table = kernel_table_at(
            F, &ijk, reinterpret_cast<fe *>(bench.scratch(kernel_table_words(F, &ijk)).next));
        scratch =
            bench.scratch(kps_scratch_words(F, &ijk, &chunk) + resultant_scratch_words(F, &ijk));
    }

    void run(walk_phase phase) {
        if (phase == PHASE_KPS || phase == PHASES)
            kps(&table, &chunk, points[0], E, scratch);
        if (phase == PHASE_XISOG || phase == PHASES) {
            resultant_codomain(&table, pairs[0], {0, 2}, &whole, scratch);
            xisog(&table, codomain, E, nullptr, pairs[0], {1, 0}, scratch);
        }
        if (phase == PHASE_XEVAL || phase == PHASES) {
            resultant_points(&table, pairs, points, POINTS, &whole, scratch);
            xeval(F, points, points, pairs, POINTS, {1, 0}, scratch);
        }
    }

    double fill(const engine *e, walk_phase phase) {
        degree_plan degree{};
        degree.ijk = ijk;
        degree.chunks = &chunk;
        const degree_plan *step = &degree;
        walk_task tasks[] = {
            {TASK_KPS, 0, {}, {}}, {TASK_XISOG, 0, {0, 2}, {}}, {TASK_XEVAL, 0, {0, POINTS}, {}}};
        walk_plan plan{};
        plan.steps = &step;
        plan.tasks = tasks;
        plan.order.count = 3;
        lane_use use[PHASES + 1] = {};
        probe_lanes(use, e, &plan);
        for (int i = 0; i < PHASES; i++)
            use[PHASES] = {use[PHASES].issued + use[i].issued, use[PHASES].needed + use[i].needed};
        return use[phase].needed / (use[phase].issued * ijk.lanes);
    }

private:
    const field *F;
    std::unique_ptr<cost_model> model;
    curve *E, *codomain;
    point *points[POINTS];
    fe *pairs[POINTS];
    index_system ijk{};
    index_ranges whole{};
    std::vector<char> storage;
    kps_chunk chunk{};
    kernel_table table{};
    arena scratch{};
};

void add(const std::string &name, walk_phase phase, resultant_method method, uint32_t degree) {
    onEachBackend(name, 512, [=](benchmark::State &state, Bench &bench) {
        Isogeny isogeny(bench, degree, method);
        while (state.KeepRunning())
            isogeny.run(phase);
        state.counters["full"] = isogeny.fill(bench.owner.get(), phase);
    });
}

const bool registered = [] {
    const char *const phases[] = {"", "kps", "xisog", "xeval", "isogeny"};
    const char *const methods[] = {"velu", "tree", "matrix"};
    for (walk_phase phase : {PHASE_KPS, PHASE_XISOG, PHASE_XEVAL, PHASES})
        for (uint32_t degree : {13, 37, 101, 587, 3413, 76667})
            for (resultant_method method : {RESULTANT_NONE, RESULTANT_TREE, RESULTANT_MATRIX})
                add(std::string(phases[phase]) + "/" + std::to_string(degree) + "/" +
                        methods[method],
                    phase, method, degree);
    return true;
}();

} // namespace
