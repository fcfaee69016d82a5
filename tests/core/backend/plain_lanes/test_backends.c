#include "test_backends.h"

#include "cpu.h"
#include "field_1x8.h"

static bool runs_on(const cpu_info *cpu) {
    (void)cpu;
    return true;
}

static bool specialised(size_t bits, unsigned degree) {
    (void)bits, (void)degree;
    return false;
}

/* Narrow primes are padded to the least width, and cost what that does. */
static routine_costs costs_1x8(const cpu_info *cpu, size_t bits, size_t two_power,
                               unsigned degree) {
    return costs_of_1x8(backend_plain_lanes.costs(cpu, MAX(bits, 1024), two_power, degree));
}

static const field *open_plain_1x8(void *room, const limb *p, size_t bits, unsigned degree) {
    extern code_1x8 code_1x8_plain_lanes;
    return degree == 1 ? field_init_1x8(room, code_1x8_plain_lanes, p, bits) : NULL;
}

static bool has_ifma(const cpu_info *cpu) {
    return backend_named("ifma") && backend_named("ifma")->runs_on(cpu);
}

static const field *open_ifma_1x8(void *room, const limb *p, size_t bits, unsigned degree) {
    return degree == 1 ? backend_named("ifma")->open_1x8(room, p, bits) : NULL;
}

#define DEFINE_1X8(id, test)                                                                       \
    const backend backend_##id = {                                                                 \
        #id,         -1,        "AVX-512 IFMA", test,      RADIX_1X8, SPARE_BITS_1X8,              \
        specialised, costs_1x8, field_1x8_size, open_##id, NULL};

DEFINE_1X8(plain_1x8, runs_on)
DEFINE_1X8(ifma_1x8, has_ifma)

static const backend *find(const backend *const *list, const char *name) {
    while (*list && strcmp((*list)->name, name) != 0)
        list++;
    return *list;
}

const backend *backend_named(const char *name) {
    static const backend *const own[] = {&backend_plain_lanes,   &backend_plain_4_lanes,
                                         &backend_plain_28_bits, &backend_plain_1x8,
                                         &backend_ifma_1x8,      NULL};
    return find(backends, name) ? find(backends, name) : find(own, name);
}

bool backend_runs_here(const backend *which) {
    const cpu_info cpu = cpu_here();
    return which && which->runs_on(&cpu);
}

bool backend_has_lanes(const backend *which) {
    const cpu_info any = {0};
    return which->costs(&any, 512, 2, 1).lanes > 1;
}
