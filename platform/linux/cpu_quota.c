#include "cpu_quota.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 1024 };

/* A tree of control groups, and where its files are. */
typedef struct hierarchy {
    const char *root;
    bool version_2;
    char mount[PATH_SIZE];
} hierarchy;

static FILE *open_in(const char *root, const char *mount, const char *group, const char *name) {
    char path[2 * PATH_SIZE];
    int length = snprintf(path, sizeof path, "%s%s%s/%s", root, mount, group, name);
    return length > 0 && (size_t)length < sizeof path ? fopen(path, "re") : NULL;
}

/* Reads a file's first two numbers. What is missing, "max" included, reads as 0. */
static void read_numbers(long long numbers[2], const hierarchy *h, const char *group,
                         const char *name) {
    char text[64] = "", *rest;
    FILE *file = open_in(h->root, h->mount, group, name);
    if (file) {
        if (!fgets(text, sizeof text, file))
            text[0] = '\0';
        (void)fclose(file);
    }
    numbers[0] = strtoll(text, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static unsigned group_quota(const hierarchy *h, const char *group) {
    long long limit[3] = {0}; /* the quota, then its period */
    read_numbers(limit, h, group, h->version_2 ? "cpu.max" : "cpu.cfs_quota_us");
    if (!h->version_2 && limit[0] > 0)
        read_numbers(limit + 1, h, group, "cpu.cfs_period_us");
    if (limit[0] <= 0 || limit[1] <= 0 || limit[0] / limit[1] >= UINT_MAX)
        return UINT_MAX;
    return limit[0] < limit[1] ? 1 : (unsigned)(limit[0] / limit[1]);
}

static bool lists_cpu(char *controllers) {
    for (const char *name; (name = strsep(&controllers, ",\n"));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

/* Skips so many words of a line, and returns the next; NULL if there is none. */
static char *word_after(char **line, int skipped) {
    while (skipped-- > 0)
        strsep(line, " ");
    return strsep(line, " ");
}

/* In the table of mounts, a space or a backslash in a path is a backslash and three octal digits.
 */
static char *unescaped(char *path) {
    for (char *at = path; (at = strchr(at, '\\')) && strspn(at + 1, "01234567") >= 3; at++) {
        *at = (char)strtol((char[]){at[1], at[2], at[3], '\0'}, NULL, 8);
        memmove(at + 1, at + 4, strlen(at + 4) + 1);
    }
    return path;
}

/* If this line of /proc/self/mountinfo mounts a part of the hierarchy that holds the group, notes
 * where, and returns the group's path below that part. */
static char *path_under(hierarchy *h, char *line, char *group) {
    char *source = strstr(line, " - ");
    if (!source)
        return NULL;
    char *top = word_after(&line, 3), *mount = word_after(&line, 0);
    const char *type = word_after(&source, 2);
    char *options = word_after(&source, 1);
    if (!mount || !options || strcmp(type, h->version_2 ? "cgroup2" : "cgroup") != 0 ||
        !(h->version_2 || lists_cpu(options)))
        return NULL;
    const size_t length = strcmp(top, "/") == 0 ? 0 : strlen(unescaped(top));
    if (strncmp(group, top, length) != 0 || (group[length] != '/' && group[length] != '\0'))
        return NULL;
    (void)snprintf(h->mount, sizeof h->mount, "%s", unescaped(mount));
    return group + length;
}

/* Returns the group's path below the mount. If none is listed, the usual one is tried. */
static char *find_mount(hierarchy *h, char *group) {
    char line[2 * PATH_SIZE], *path = NULL;
    (void)snprintf(h->mount, sizeof h->mount, "/sys/fs/cgroup%s", h->version_2 ? "" : "/cpu");
    FILE *mounts = open_in(h->root, "/proc/self", "", "mountinfo");
    while (mounts && !path && fgets(line, sizeof line, mounts))
        path = path_under(h, line, group);
    if (mounts)
        (void)fclose(mounts);
    return path ? path : group;
}

unsigned cpu_quota(const char *root) {
    FILE *groups = open_in(root, "/proc/self", "", "cgroup");
    if (!groups)
        return 0;
    unsigned tightest = UINT_MAX;
    char line[PATH_SIZE];
    /* The controller is in one hierarchy only, and version 2 is listed last. */
    for (bool in_version_1 = false; !in_version_1 && fgets(line, sizeof line, groups);) {
        char *group = line; /* number:controllers:path */
        line[strcspn(line, "\n")] = '\0';
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        hierarchy h = {root, .version_2 = group && *controllers == '\0'};
        if (!group || !(h.version_2 || lists_cpu(controllers)))
            continue;
        in_version_1 = !h.version_2;
        group = find_mount(&h, group);
        /* The root's path is "/", which would be read again as "". */
        for (char *end = strcmp(group, "/") == 0 ? group : group + strlen(group); end;
             end = strrchr(group, '/')) {
            *end = '\0';
            unsigned quota = group_quota(&h, group);
            tightest = quota < tightest ? quota : tightest;
        }
    }
    (void)fclose(groups);
    return tightest == UINT_MAX ? 0 : tightest;
}
