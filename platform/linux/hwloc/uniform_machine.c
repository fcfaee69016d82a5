#include "uniform_machine.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_SIZE = 64, PATH_SIZE = 1024 };

typedef struct short_text {
    char characters[TEXT_SIZE];
} short_text;

/* Empty if the file is missing. No file here is longer on a uniform machine. */
static short_text read_text(int directory, const char *path) {
    short_text text = {{0}};
    const int file = openat(directory, path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        if (read(file, text.characters, TEXT_SIZE - 1) < 0)
            text.characters[0] = '\0';
        close(file);
    }
    return text;
}

static short_text read_of_cpu(int cpus, int cpu, const char *name) {
    char path[TEXT_SIZE];
    (void)snprintf(path, sizeof path, "cpu%d/%s", cpu, name);
    return read_text(cpus, path);
}

static bool says(short_text text, const char *wanted) {
    return strcmp(text.characters, wanted) == 0;
}

/* The CPUs, if they are numbered from 0 without a gap and share their outermost cache; else 0. */
static int count_sharing_cpus(int cpus) {
    const short_text online = read_text(cpus, "online");
    char *rest = NULL;
    const long last =
        strncmp(online.characters, "0-", 2) == 0 ? strtol(online.characters + 2, &rest, 10) : 0;
    const bool share =
        last > 0 && last < MAX_CPUS && *rest == '\n' &&
        says(read_text(cpus, "../node/online"), "0\n") &&
        says(read_of_cpu(cpus, 0, "cache/index3/level"), "3\n") &&
        says(read_of_cpu(cpus, 0, "cache/index4/level"), "") &&
        says(read_of_cpu(cpus, 0, "cache/index3/shared_cpu_list"), online.characters) &&
        says(read_of_cpu(cpus, 0, "topology/package_cpus_list"), online.characters);
    return share ? (int)last + 1 : 0;
}

/* hwloc ranks kinds of CPU by these files. */
static bool are_of_one_kind(int cpus, int count) {
    static const char *const names[] = {"cpu_capacity", "cpufreq/cpuinfo_max_freq",
                                        "cpufreq/base_frequency", "acpi_cppc/nominal_freq"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const short_text first = read_of_cpu(cpus, 0, names[i]);
        for (int cpu = 1; cpu < count; cpu++)
            if (!says(read_of_cpu(cpus, cpu, names[i]), first.characters))
                return false;
    }
    return true;
}

/* Keeps the list in order of cores, and numbers those by their first CPUs. */
static bool add_cpu(cpu_list *list, int cpus, int cpu) {
    const short_text siblings = read_of_cpu(cpus, cpu, "topology/core_cpus_list");
    cpu_place *places = list->places;
    char *rest;
    const long first = strtol(siblings.characters, &rest, 10);
    size_t at = 0;
    while (at < list->count && places[at].cpu != first)
        at++;
    if (rest == siblings.characters || (at == list->count && first != cpu))
        return false;
    const int core = at < list->count ? places[at].core : at > 0 ? places[at - 1].core + 1 : 0;
    while (at < list->count && places[at].core == core)
        at++;
    memmove(places + at + 1, places + at, (list->count++ - at) * sizeof *places);
    places[at] = (cpu_place){.cpu = cpu, .core = core};
    return true;
}

bool uniform_machine_read(cpu_list *list, const char *root) {
    char path[PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s/sys/devices/system/cpu", root);
    const int cpus = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (cpus < 0)
        return false;
    const int count = count_sharing_cpus(cpus);
    cpu_list found = {.is_real = true};
    if (count > 0 && are_of_one_kind(cpus, count))
        found.places = calloc((size_t)count, sizeof *found.places);
    bool complete = found.places != NULL;
    for (int cpu = 0; complete && cpu < count; cpu++)
        complete = add_cpu(&found, cpus, cpu);
    close(cpus);
    if (complete)
        *list = found;
    else
        free(found.places);
    return complete;
}
