find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc>=2.4)

isomt_layer(isomt_scheduler clock.c cpu_quota.c schedule.c simulate.c task_graph.c team.c topology.c)
target_compile_definitions(isomt_scheduler PRIVATE _GNU_SOURCE)
target_link_libraries(isomt_scheduler PRIVATE OpenMP::OpenMP_C PkgConfig::HWLOC Threads::Threads)
