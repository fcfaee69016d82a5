#include <sched.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "fixtures.h"

extern "C" {
#include "linux/hwloc/uniform_machine.h"
}

namespace {

std::vector<int> ranking(const char *synthetic, pin_policy policy, size_t cores) {
    topology *machine = topology_open(synthetic);
    std::vector<int> cpus(topology_rank(machine, policy));
    for (size_t i = 0; i < cpus.size(); i++)
        cpus[i] = topology_ranked(machine, i)->cpu;
    EXPECT_EQ(topology_usable_cores(machine), cores);
    topology_close(machine);
    return cpus;
}

const char *const twoSockets = "package:2 l3:2 core:2 pu:2";

TEST(Placement, CompactFillsACacheFirstAndSiblingsLast) {
    EXPECT_EQ(ranking(twoSockets, PIN_COMPACT, 8),
              std::vector<int>({0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15}));
}

TEST(Placement, SpreadAlternatesSocketsThenCaches) {
    EXPECT_EQ(ranking(twoSockets, PIN_SPREAD, 8),
              std::vector<int>({0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15}));
}

TEST(Placement, StaysInsideTheAffinityMask) {
    cpu_set_t before, one;
    const int cpu = sched_getcpu();
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    ASSERT_EQ(sched_getaffinity(0, sizeof before, &before), 0);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(ranking(nullptr, PIN_COMPACT, 1), std::vector<int>{cpu});
    sched_setaffinity(0, sizeof before, &before);
}

using Files = std::map<std::string, std::string>;

// A directory with those files, which stands in for the system's root.
struct Root {
    explicit Root(const Files &files) {
        EXPECT_NE(mkdtemp(path.data()), nullptr);
        for (const auto &[name, text] : files) {
            std::filesystem::create_directories(std::filesystem::path(path + name).parent_path());
            std::ofstream(path + name) << text;
        }
    }
    Root(const Root &) = delete;
    Root &operator=(const Root &) = delete;
    ~Root() {
        std::filesystem::remove_all(path);
    }

    std::string path = testing::TempDir() + "isomt-root-XXXXXX";
};

const std::string cpuFolder = "/sys/devices/system/cpu/";

// Eight CPUs under one cache, each given by its core's mask.
Files uniformMachine(const std::vector<unsigned> &cores) {
    Files files = {{cpuFolder + "online", "0-7\n"},
                   {cpuFolder + "../node/online", "0\n"},
                   {cpuFolder + "../node/node0/cpumap", "ff\n"}};
    for (size_t cpu = 0; cpu < cores.size(); cpu++) {
        std::ostringstream mask;
        mask << std::hex << cores[cpu] << '\n';
        const std::string first = std::to_string(__builtin_ctz(cores[cpu]));
        for (const auto &[name, text] : Files{{"topology/core_cpus", mask.str()},
                                              {"topology/core_cpus_list", first + "\n"},
                                              {"topology/core_id", first + "\n"},
                                              {"topology/package_cpus", "ff\n"},
                                              {"topology/package_cpus_list", "0-7\n"},
                                              {"cache/index3/level", "3\n"},
                                              {"cache/index3/type", "Unified\n"},
                                              {"cache/index3/shared_cpu_map", "ff\n"},
                                              {"cache/index3/shared_cpu_list", "0-7\n"},
                                              {"cpufreq/cpuinfo_max_freq", "3000000\n"}})
            files[cpuFolder + "cpu" + std::to_string(cpu) + "/" += name] = text;
    }
    return files;
}

std::vector<std::vector<int>> placesIn(const cpu_list &list) {
    std::vector<std::vector<int>> places;
    for (const cpu_place *p = list.places; p < list.places + list.count; p++)
        places.push_back({p->cpu, p->core, p->cache, p->package, p->node, p->kind});
    free(list.places);
    return places;
}

// With one of its variables set, hwloc always does the reading.
void expectHwlocsList(const cpu_list &ours, const char *variable, const std::string &value) {
    cpu_list theirs = {};
    setenv(variable, value.c_str(), 1);
    EXPECT_TRUE(cpu_list_read(&theirs, nullptr));
    unsetenv(variable);
    EXPECT_EQ(placesIn(ours), placesIn(theirs));
}

TEST(UniformMachine, HasTheListThatHwlocGives) {
    for (const std::vector<unsigned> &cores : {std::vector<unsigned>{1, 2, 4, 8, 16, 32, 64, 128},
                                               {3, 3, 12, 12, 48, 48, 192, 192},
                                               {17, 34, 68, 136, 17, 34, 68, 136},
                                               {85, 2, 85, 40, 85, 40, 85, 128}}) {
        const Root root(uniformMachine(cores));
        cpu_list list = {};
        ASSERT_TRUE(uniform_machine_read(&list, root.path.c_str()));
        expectHwlocsList(list, "HWLOC_FSROOT", root.path);
    }
    cpu_list here = {};
    ASSERT_TRUE(cpu_list_read(&here, nullptr));
    expectHwlocsList(here, "HWLOC_HIDE_ERRORS", "1");
}

TEST(UniformMachine, IsNoneWithAnyDifferenceBetweenItsCpus) {
    for (const auto &[name, text] : Files{{"online", "0-3,5-7\n"},
                                          {"../node/online", "0-1\n"},
                                          {"cpu0/cache/index3/shared_cpu_list", "0-3\n"},
                                          {"cpu0/cache/index4/level", "4\n"},
                                          {"cpu0/topology/package_cpus_list", "0-3\n"},
                                          {"cpu7/cpufreq/cpuinfo_max_freq", "3100000\n"},
                                          {"cpu3/cpu_capacity", "512\n"},
                                          {"cpu5/topology/core_cpus_list", ""}}) {
        Files files = uniformMachine({3, 3, 12, 12, 48, 48, 192, 192});
        files[cpuFolder + name] = text;
        cpu_list list = {};
        EXPECT_FALSE(uniform_machine_read(&list, Root(files).path.c_str())) << name;
        EXPECT_EQ(list.places, nullptr);
    }
}

unsigned quotaWith(const Files &files) {
    return cpu_quota(Root(files).path.c_str());
}

TEST(Quota, IsTheTightestOfTheGroupAndItsAncestors) {
    EXPECT_EQ(quotaWith({{"/proc/self/cgroup", "0::/a/b\n"},
                         {"/sys/fs/cgroup/a/b/cpu.max", "max 100000\n"},
                         {"/sys/fs/cgroup/a/cpu.max", "350000 100000\n"},
                         {"/sys/fs/cgroup/cpu.max", "800000 100000\n"}}),
              3U);
    EXPECT_EQ(quotaWith({{"/proc/self/cgroup", "0::/\n"}, {"/sys/fs/cgroup/cpu.max", "5 100\n"}}),
              1U);
}

TEST(Quota, IsReadFromVersionOneToo) {
    EXPECT_EQ(quotaWith({{"/proc/self/cgroup", "3:cpuset:/x\n2:cpu,cpuacct:/job\n"},
                         {"/sys/fs/cgroup/cpu/x/cpu.cfs_quota_us", "100\n"},
                         {"/sys/fs/cgroup/cpu/x/cpu.cfs_period_us", "100\n"},
                         {"/sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "200000\n"},
                         {"/sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n"},
                         {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                         {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}),
              2U);
}

TEST(Quota, IsSoughtWhereTheHierarchyIsMounted) {
    const std::string others = "1 0 0:1 / /sys rw - sysfs sysfs rw\nnonsense - cgroup\n"
                               "2 1 0:2 / /c/set rw - cgroup cgroup rw,cpuset\n";
    EXPECT_EQ(
        quotaWith(
            {{"/proc/self/cgroup", "2:cpu,cpuacct:/job\n"},
             {"/proc/self/mountinfo",
              others + "3 1 0:3 / /c/cpu,cpuacct rw shared:9 - cgroup cgroup rw,cpuacct,cpu\n"},
             {"/c/cpu,cpuacct/job/cpu.cfs_quota_us", "500000\n"},
             {"/c/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n"}}),
        5U);
    // A container sees only a part of the tree.
    EXPECT_EQ(quotaWith({{"/proc/self/cgroup", "0::/box/job\n"},
                         {"/proc/self/mountinfo",
                          others + "3 1 0:3 /bo /other rw - cgroup2 none rw\n"
                                   "4 1 0:3 /box /my\\040groups rw - cgroup2 none rw\n"},
                         {"/my groups/job/cpu.max", "600000 100000\n"}}),
              6U);
}

TEST(Quota, IsZeroWhereThereIsNone) {
    EXPECT_EQ(quotaWith({}), 0U);
    EXPECT_EQ(quotaWith({{"/proc/self/cgroup", "nonsense\n0::/\n"}}), 0U);
}

} // namespace
