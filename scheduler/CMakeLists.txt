find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc>=2.4)

isomt_layer(isomt_scheduler clock.c cpu_quota.c schedule.c simulate.c task_graph.c team.c topology.c)
target_compile_definitions(isomt_scheduler PRIVATE _GNU_SOURCE)
target_link_libraries(isomt_scheduler PRIVATE OpenMP::OpenMP_C PkgConfig::HWLOC Threads::Threads)

# Its frames are large, and on too small a stack must meet the guard page, not jump over it.
target_sources(isomt_scheduler PRIVATE scrub.c)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" OR CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
  set_source_files_properties(scrub.c PROPERTIES COMPILE_OPTIONS -fstack-clash-protection)
endif()
