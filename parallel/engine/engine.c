#include "engine.h"

#include <stdlib.h>

#include "cancellation.h"
#include "cpu.h"
#include "emulated_lanes.h"
#include "field_1x8.h"
#include "graph_run.h"
#include "xmul.h"

static bool takes_1x8(const engine *e, unsigned degree) {
    const engine_options *o = &e->options;
    return o->layout == FIELD_1X8 ||
           (o->layout == FIELD_BY_COSTS && o->arithmetic->open_1x8 && degree == 1 &&
            !o->simd_batch && costs_favour_1x8(&e->given_costs, o->workers));
}

/* Needs the given costs. Returns false if memory runs out. */
static bool open_field(engine *e, const limb *p, size_t bits, unsigned degree) {
    const backend *b = e->options.stand_in ? e->options.stand_in : e->options.arithmetic;
    e->in_1x8 = takes_1x8(e, degree);
    const bool opens_1x8 = e->in_1x8 && !e->options.stand_in;
    const size_t size = opens_1x8 ? field_1x8_size(bits) : b->size(bits);
    const size_t limbs = e->in_1x8 ? words_1x8(bits) : backend_limbs(e->options.arithmetic, bits);
    e->costs = e->in_1x8 ? costs_of_1x8(e->given_costs) : e->given_costs;
    e->costs.element_bytes = (uint32_t)(degree * limbs * sizeof(limb));
    e->room = aligned_limbs(size / sizeof(limb));
    if (!e->room)
        return false;
    memset(e->room, 0, size);
    e->F = opens_1x8 ? b->open_1x8(e->room, p, bits) : b->open(e->room, p, bits, degree);
    if (!e->options.stand_in || e->costs.lanes == 1)
        return true;
    e->lanes_room = aligned_limbs(emulated_lanes_words(e->F, e->costs.lanes));
    if (e->lanes_room)
        emulate_lanes((field *)e->F, e->lanes_room, e->costs.lanes); /* it is in our own room */
    return e->lanes_room != NULL;
}

routine_costs built_in_costs(const backend *b, const limb *p, size_t bits, unsigned degree) {
    const cpu_info cpu = cpu_here();
    return b->costs(&cpu, bits, limbs_trailing_ones_var(p, limbs_for_bits(bits)), degree);
}

static bool choose_field(engine *e, const limb *p, size_t bits, unsigned degree) {
    const backend *arithmetic = e->options.arithmetic;
    e->given_costs =
        e->options.tuned ? *e->options.tuned : built_in_costs(arithmetic, p, bits, degree);
    if (!open_field(e, p, bits, degree))
        return false;
    if (e->options.simd_batch) {
        e->F = e->F->vector;
        e->costs = costs_of_simd_batch(e->costs);
    }
    if (e->options.tally) {
        field_init_counting(&e->counting, e->F, e->options.tally);
        e->F = &e->counting.counting;
        e->costs = costs_of_products(degree);
        e->options.workers = 1;
    }
    return true;
}

limb *aligned_limbs(size_t words) {
    return aligned_alloc(ARENA_ALIGN_WORDS * sizeof(limb), arena_round(words) * sizeof(limb));
}

static void wipe(engine *e) {
    ct_wipe(e->memory, e->used_words * sizeof *e->memory);
    e->used_words = 0;
}

/* If it fails, the old memory stays. Rounds differ a little in their needs, and an allocator keeps
 * the pages of each outgrown block for a time, so it takes room to spare. Untouched, that is free.
 */
static bool reserve(engine *e, size_t needed) {
    const size_t words = e->capacity_words > 0 ? 2 * needed : needed;
    limb *more = aligned_limbs(words);
    if (more) {
        wipe(e);
        free(e->memory);
        e->memory = more, e->memory_words = needed, e->capacity_words = words;
    }
    return more != NULL;
}

engine *engine_create(const limb *p, size_t bits, unsigned degree, engine_options options) {
    engine *e = calloc(1, sizeof *e);
    if (!e)
        return NULL;
    e->options = options;
    if (choose_field(e, p, bits, degree))
        e->workers = team_create(options.dry_run ? 1 : e->options.workers);
    if (e->workers && reserve(e, curve_scratch_words(e->F))) {
        team_attach(e->workers, options.threads, options.cancel);
        return e;
    }
    engine_destroy(e);
    return NULL;
}

static engine *keep_alone(engine *e, engine **kept, engine_options options) {
    options.workers = 1;
    options.tuned = options.arithmetic == e->options.arithmetic ? &e->given_costs : NULL;
    if (!*kept)
        *kept = engine_create(e->F->mod.p, e->F->mod.bits, e->F->degree, options);
    return *kept;
}

static const backend *solo_backend(const engine *e, bool simd_batch) {
    return e->options.for_solos[simd_batch] ? e->options.for_solos[simd_batch]
                                            : e->options.arithmetic;
}

unsigned engine_batch_lanes(const engine *e) {
    return built_in_costs(solo_backend(e, true), e->F->mod.p, e->F->mod.bits, e->F->degree).lanes;
}

engine *engine_solo(engine *e, unsigned worker, bool simd_batch) {
    engine_options options = e->options;
    options.arithmetic = solo_backend(e, simd_batch);
    options.simd_batch = simd_batch;
    options.layout = simd_batch ? FIELD_IN_LANES : options.layout;
    return keep_alone(e, &e->solos[worker][simd_batch], options);
}

engine *engine_in_layout(engine *e, field_choice layout) {
    engine_options options = e->options;
    options.layout = layout;
    return keep_alone(e, &e->in_layouts[layout], options);
}

void engine_destroy(engine *e) {
    if (!e)
        return;
    for (size_t i = 0; i < (size_t)2 * MAX_WORKERS; i++)
        engine_destroy(e->solos[i / 2][i % 2]);
    for (size_t i = 0; i < FIELD_CHOICES; i++)
        engine_destroy(e->in_layouts[i]);
    if (e->protocol)
        e->destroy_protocol(e->protocol);
    wipe(e);
    team_destroy(e->workers);
    free(e->memory);
    free(e->room);
    free(e->lanes_room);
    free(e);
}

size_t memory_words(const memory_part *parts, size_t count) {
    size_t words = 0;
    for (size_t i = 0; i < count; i++)
        words += arena_round(parts[i].words);
    return words;
}

void memory_share(limb *memory, const memory_part *parts, size_t count) {
    for (size_t i = 0; i < count; memory += arena_round(parts[i++].words))
        *parts[i].start = memory;
}

bool engine_memory(engine *e, const memory_part *parts, size_t count) {
    const size_t words = memory_words(parts, count);
    if (words > e->capacity_words && !reserve(e, words))
        return false;
    e->memory_words = MAX(e->memory_words, words);
    e->used_words = MAX(e->used_words, words);
    memory_share(e->memory, parts, count);
    return true;
}

arena engine_scratch(engine *e) {
    e->used_words = MAX(e->used_words, curve_scratch_words(e->F));
    return (arena){e->memory, e->memory + curve_scratch_words(e->F)};
}

bool engine_is_cancelled(void *e) {
    return is_cancelled(((const engine *)e)->options.cancel);
}

engine_status unless_cancelled(engine *e, engine_status status) {
    return engine_is_cancelled(e) ? ENGINE_CANCELLED : status;
}

typedef struct call {
    engine_operation *operation;
    void *state;
    engine_status status;
} call;

static void run_call(void *argument) {
    call *c = argument;
    c->status = c->operation(c->state);
}

engine_status engine_run(engine *e, engine_operation *operation, void *state) {
    call c = {operation, state, ENGINE_OK};
    e->serial_cost += e->options.workers > 1 ? e->costs.region : 0;
    team_run(e->workers, e->machine, e->cpus, run_call, &c);
    engine_show_serial(e);
    wipe(e);
    return unless_cancelled(e, c.status);
}

void engine_walk_setting(const engine *e, walk_setting *setting) {
    *setting = (walk_setting){
        .formula = e->options.formula,
        .codomain = e->options.codomain,
        .workers = e->options.workers,
        .own = e->options.own,
    };
    cost_model_init(&setting->model, e->costs);
}
