/* What the system says of the machine: the control group's files, the lists of CPUs, the CPU's name
 * and OpenMP's variables. The input is their texts, between zero bytes. The linker sends each fopen
 * and openat here, so no real file is read. */
#include <limits.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cpu_quota.h"
#include "harness.h"
#include "linux/hwloc/uniform_machine.h"
#include "openmp_settings.h"

/* The wheel's reader, which the build compiles under this name. */
bool cpu_list_read_sysfs(cpu_list *list, const char *synthetic);

enum { GROUPS, MOUNTS, LIMIT, QUOTA, PERIOD, VARIABLE, SIBLINGS, CPU_INFO, GOVERNOR, TEXTS };

static const char *const names[TEXTS] = {
    "/cgroup",           "/mountinfo",         "/cpu.max",
    "/cpu.cfs_quota_us", "/cpu.cfs_period_us", [SIBLINGS] = "/thread_siblings_list",
    "/cpuinfo",          "/scaling_governor"};
static char *texts[TEXTS];
static bool mocking;

WRAP(FILE *, fopen, const char *path, const char *mode) {
    if (!mocking)
        return __real_fopen(path, mode);
    for (size_t i = 0; i < TEXTS; i++)
        if (names[i] && *texts[i] && strcmp(strrchr(path, '/'), names[i]) == 0)
            return fmemopen(texts[i], strlen(texts[i]), "r");
    return NULL;
}

/* The first line of SIBLINGS lists the CPUs, and the others each one's core. The rest is as on a
 * uniform machine. */
WRAP(int, openat, int directory, const char *path, int flags) {
    const char *text = strstr(path, "index3/level")                           ? "3\n"
                       : strstr(path, "node/")                                ? "0\n"
                       : strstr(path, "_list") || strcmp(path, "online") == 0 ? texts[SIBLINGS]
                                                                              : NULL;
    for (long line = strstr(path, "core_cpus") ? strtol(path + 3, NULL, 10) + 1 : 0;
         text && line > 0; line--)
        text = strchr(text, '\n') ? strchr(text, '\n') + 1 : NULL;
    (void)directory, (void)flags;
    if (!text)
        return -1;
    const int file = memfd_create("mock", 0);
    expect(pwrite(file, text, strcspn(text, "\n") + 1, 0) > 0, "room for a mock");
    return file;
}

static bool is_quotient(unsigned cpus, double quota, double period) {
    return quota > 0 && period > 0 && (cpus == 1 || quota / period > cpus - 1e-3) &&
           quota / period < cpus + 1.001;
}

static void check_quota(void) {
    char *rest;
    const double limit = (double)strtoll(texts[LIMIT], &rest, 10);
    const unsigned cpus = cpu_quota("");
    const bool cut_short = strlen(texts[LIMIT]) + strlen(texts[QUOTA]) + strlen(texts[PERIOD]) > 60;
    expect(cpus == 0 || cut_short || is_quotient(cpus, limit, (double)strtoll(rest, NULL, 10)) ||
               is_quotient(cpus, (double)strtoll(texts[QUOTA], NULL, 10),
                           (double)strtoll(texts[PERIOD], NULL, 10)),
           "no quota but a file's");
}

static void check_variable(const char *name, unsigned (*read_count)(void)) {
    static regex_t form;
    if (form.re_nsub == 0)
        expect(regcomp(&form, "^[[:space:]]*[+]?[0-9]+[ \t]*(,|$)", REG_EXTENDED) == 0,
               "a pattern");
    const unsigned long long value =
        regexec(&form, texts[VARIABLE], 0, NULL, 0) == 0 ? strtoull(texts[VARIABLE], NULL, 10) : 0;
    char setting[8192];
    snprintf(setting, sizeof setting, "%s=%s", name, texts[VARIABLE]);
    putenv(setting); /* setenv would keep every value for ever */
    const unsigned count = read_count();
    unsetenv(name);
    expect(count == (value > 0 && value < UINT_MAX ? value : UINT_MAX), "a whole number, or none");
}

static void check_cpus(void) {
    cpu_list list = {0};
    expect(cpu_list_read_sysfs(&list, NULL) && list.count > 0, "some CPUs");
    free(list.places);
    list = (cpu_list){0};
    cpu_mask seen = {0};
    expect(uniform_machine_read(&list, "") == (list.count > 0), "a whole list, or none");
    for (const cpu_place *place = list.places; place && place < list.places + list.count; place++) {
        const int step = place->core - (place > list.places ? place[-1].core : 0);
        expect((size_t)place->cpu < list.count && (step == 0 || step == 1), "cores in order");
        mask_add(&seen, place->cpu);
    }
    expect(mask_count(&seen) == list.count, "each CPU once");
    free(list.places);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *copy = calloc(size + TEXTS, 1), *next = memcpy(copy, data, size);
    for (size_t i = 0; i < TEXTS; next += strlen(next) + 1)
        texts[i++] = next;
    mocking = true;
    check_quota();
    check_variable("OMP_NUM_THREADS", openmp_num_threads);
    check_variable("OMP_THREAD_LIMIT", openmp_thread_limit);
    check_cpus();
    if (!*texts[GROUPS] && !*texts[VARIABLE] && *texts[CPU_INFO]) { /* slow, so only on its own */
        expect(run_command("csidh_mt topology -t 1", data, 0).status == 0, "a report");
        expect(run_command("csidh_mt plan -p toy.json -t 1 --json", data, 0).status == 0, "JSON");
    }
    mocking = false;
    free(copy);
    return 0;
}
