#include "../cpu_list.h"

#include <hwloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "openmp_settings.h"
#include "uniform_machine.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

static int index_of(const struct hwloc_obj *object) {
    return object ? (int)object->logical_index : -1;
}

static cpu_place describe(hwloc_topology_t hwloc, hwloc_obj_t pu) {
    hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(hwloc, HWLOC_OBJ_CORE, pu), cache = NULL;
    for (hwloc_obj_t above = pu; above; above = above->parent)
        if (hwloc_obj_type_is_dcache(above->type))
            cache = above;
    int kind = hwloc_cpukinds_get_by_cpuset(hwloc, pu->cpuset, 0), efficiency = 0;
    if (kind >= 0)
        hwloc_cpukinds_get_info(hwloc, (unsigned)kind, NULL, &efficiency, NULL, NULL, 0);
    return (cpu_place){
        .cpu = (int)pu->os_index,
        .core = index_of(core ? core : pu),
        .cache = index_of(cache),
        .package = index_of(hwloc_get_ancestor_obj_by_type(hwloc, HWLOC_OBJ_PACKAGE, pu)),
        .node = hwloc_bitmap_first(pu->nodeset),
        .kind = efficiency < 0 ? 0 : efficiency,
    };
}

/* Intel's "hybrid" flag, or AMD's "heterogeneous cores". */
static bool has_kinds_of_core(void) {
#ifdef __x86_64__
    unsigned eax, ebx, ecx, edx;
    return (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (edx >> 15 & 1)) ||
           (__get_cpuid_count(0x80000026, 0, &eax, &ebx, &ecx, &edx) && (eax >> 30 & 1));
#else
    return false;
#endif
}

static bool load(hwloc_topology_t hwloc, const char *synthetic) {
    /* The x86 component visits every CPU to run CPUID there, and adds only the kinds of core. The
     * inner caches add nothing, and take most of the reading. */
    if (!has_kinds_of_core())
        hwloc_topology_set_components(hwloc, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    hwloc_topology_set_type_filter(hwloc, HWLOC_OBJ_L1CACHE, HWLOC_TYPE_FILTER_KEEP_NONE);
    hwloc_topology_set_type_filter(hwloc, HWLOC_OBJ_L2CACHE, HWLOC_TYPE_FILTER_KEEP_NONE);
    /* The affinity mask already leaves out what the control group forbids. */
    hwloc_topology_set_flags(hwloc, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    return (!synthetic || hwloc_topology_set_synthetic(hwloc, synthetic) == 0) &&
           hwloc_topology_load(hwloc) == 0;
}

/* hwloc takes every XML file for another machine's, but clusters use them to spare it the reading.
 * A file that it wrote on a real host lacks the CPUs that were forbidden to it there. */
static bool file_fits(const cpu_list *list, hwloc_topology_t hwloc) {
    hwloc_obj_t root = hwloc_get_root_obj(hwloc);
    const long missing = sysconf(_SC_NPROCESSORS_ONLN) - (long)list->count;
    cpu_mask usable;
    return !getenv("HWLOC_THISSYSTEM") &&
           !hwloc_obj_get_info_by_name(root, "SyntheticDescription") &&
           (missing == 0 || (missing > 0 && hwloc_obj_get_info_by_name(root, "HostName"))) &&
           usable_cpu_mask(&usable) && cpu_list_count_in(list, &usable) == mask_count(&usable);
}

static bool describe_all(cpu_list *list, hwloc_topology_t hwloc) {
    list->count = (unsigned)hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_PU);
    list->places = calloc(list->count, sizeof *list->places);
    if (!list->places)
        return false;
    for (unsigned i = 0; i < list->count; i++)
        list->places[i] = describe(hwloc, hwloc_get_obj_by_type(hwloc, HWLOC_OBJ_PU, i));
    list->is_real = hwloc_topology_is_thissystem(hwloc) || file_fits(list, hwloc);
    return true;
}

#ifdef __x86_64__
/* Any of hwloc's variables may change what it finds, but for where its plugins are. */
static bool is_hwloc_steered(void) {
    for (char **variable = environ; variable && *variable; variable++)
        if (strncmp(*variable, "HWLOC_", 6) == 0 && strncmp(*variable + 6, "PLUGINS_", 8) != 0)
            return true;
    return false;
}
#endif

bool cpu_list_read(cpu_list *list, const char *synthetic) {
#ifdef __x86_64__ /* elsewhere hwloc has more ways to tell kinds of core apart */
    if (!synthetic && !is_hwloc_steered() && !has_kinds_of_core() && uniform_machine_read(list, ""))
        return true;
#endif
    hwloc_topology_t hwloc;
    if (hwloc_topology_init(&hwloc) != 0)
        return false;
    cpu_mask usable;
    const bool described = load(hwloc, synthetic) ? describe_all(list, hwloc)
                                                  : !synthetic && usable_cpu_mask(&usable) &&
                                                        cpu_list_of_mask(list, &usable);
    hwloc_topology_destroy(hwloc);
    return described;
}
