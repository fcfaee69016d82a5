/* hwloc reads some thirty files for each CPU, which can take longer than an action. But most small
 * machines are *uniform*: all their CPUs are of one kind, and share one NUMA node and one L3 cache.
 * There only the cores matter to placement, and a few files give the list that hwloc would. */
#pragma once

#include "../cpu_list.h"

/* Fills the list and returns true, or leaves it alone if the machine is not known to be uniform.
 * `root` is put before /sys: "" for this system. The caller rules out kinds of core that only the
 * CPU itself reports. */
bool uniform_machine_read(cpu_list *list, const char *root);
