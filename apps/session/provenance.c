#include "provenance.h"

#include <isomt/lab.h>

#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "fail.h"
#include "json_text.h"

enum { LINE_SIZE = 256 };

/* What follows the colon, if any, in a file's first line that starts so; or NULL. A hypervisor can
 * put any bytes in a CPU's name, so ? stands for all but printable ASCII. */
static const char *line_of(char line[LINE_SIZE], const char *path, const char *start) {
    FILE *file = fopen(path, "re");
    bool found = false;
    while (file && !found && fgets(line, LINE_SIZE, file))
        found = strncmp(line, start, strlen(start)) == 0;
    if (file)
        fclose(file);
    if (!found)
        return NULL;
    line[strcspn(line, "\n")] = '\0';
    for (char *at = line; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = '?';
    const char *colon = strchr(line, ':');
    return colon ? colon + 1 + strspn(colon + 1, " ") : line;
}

/* On Arm, Linux gives a part number in place of a name. */
const char *cpu_name(void) {
    static char line[LINE_SIZE];
    const char *name = line_of(line, "/proc/cpuinfo", "model name");
    name = name ? name : line_of(line, "/proc/cpuinfo", "CPU part");
    return name ? name : "unknown";
}

const char *cpu_model(void) {
    static char text[2 * LINE_SIZE + 16];
    char lines[2][LINE_SIZE];
    const char *family = line_of(lines[0], "/proc/cpuinfo", "cpu family");
    const char *model = line_of(lines[1], "/proc/cpuinfo", "model\t");
    snprintf(text, sizeof text, "family %s, model %s", family ? family : "", model ? model : "");
    return family && model ? text : "unknown";
}

static json_t *governor_json(void) {
    char path[LINE_SIZE], line[LINE_SIZE];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/cpufreq/scaling_governor",
             sched_getcpu());
    const char *governor = line_of(line, path, "");
    return text_json(governor ? governor : "unknown");
}

/* As a shell would take it. */
static json_t *command_json(const session *s) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,/=:@";
    char *text;
    size_t size;
    FILE *out = begin_text(&text, &size);
    fputs(s->self->name, out);
    for (char *const *word = s->words + 1; *word; word++) {
        const char *quote = **word && (*word)[strspn(*word, plain)] == '\0' ? "" : "'";
        fprintf(out, " %s", quote);
        for (const char *at = *word; *at; at++)
            fprintf(out, *at == '\'' ? "%c\\''" : "%c", *at);
        fputs(quote, out);
    }
    end_text(out);
    json_t *value = text_json(text);
    free(text);
    return value;
}

void put_provenance(json_t *object, const session *s) {
    put(object, "commit", json_string(isomt_commit()));
    put(object, "compiler_flags", text_json(isomt_compiler_flags()));
    put(object, "governor", governor_json());
    put(object, "pin",
        text_json(s->args.options[OPTION_PIN] ? s->args.options[OPTION_PIN] : "compact"));
    put(object, "seed", text_json(s->args.options[OPTION_SEED]));
    put(object, "tuning", text_json(s->args.options[OPTION_TUNING]));
    put(object, "command", command_json(s));
}

double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

#ifdef __x86_64__

/* The time-stamp counter, which the papers use. It runs at the CPU's nominal rate. */
static const char *open_counter(int *counter) {
    *counter = -1;
    return "tsc";
}

static uint64_t read_counter(int counter) {
    (void)counter;
    return __builtin_ia32_rdtsc();
}

#else

static const char *open_counter(int *counter) {
    struct perf_event_attr cycles = {.type = PERF_TYPE_HARDWARE,
                                     .size = sizeof cycles,
                                     .config = PERF_COUNT_HW_CPU_CYCLES,
                                     .exclude_kernel = 1,
                                     .exclude_hv = 1};
    *counter = (int)syscall(SYS_perf_event_open, &cycles, 0, -1, -1, 0);
    return "perf";
}

static uint64_t read_counter(int counter) {
    uint64_t count;
    return read(counter, &count, sizeof count) == sizeof count ? count : 0;
}

#endif

cycle_clock find_cycle_clock(void) {
    enum { SPIN_MS = 20 };
    int counter;
    const char *source = open_counter(&counter);
    const double start = now_ms();
    const uint64_t first = read_counter(counter);
    while (now_ms() < start + SPIN_MS)
        continue;
    const double per_ms = (double)(read_counter(counter) - first) / (now_ms() - start);
    if (counter >= 0)
        close(counter);
    return (cycle_clock){per_ms > 0 ? source : "none", per_ms};
}
