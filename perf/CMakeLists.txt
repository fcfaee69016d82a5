find_package(benchmark REQUIRED)

foreach(layer field curve isogeny)
  add_executable(${layer}_bench ${layer}_bench.cpp)
  target_link_libraries(${layer}_bench PRIVATE isomt_evex isomt_internals benchmark::benchmark_main)
  # The test only shows that they run.
  add_test(NAME perf.${layer}_bench COMMAND ${layer}_bench --benchmark_min_time=0.0001)
endforeach()

add_executable(widths widths.cpp)
target_link_libraries(widths PRIVATE isomt_evex isomt_internals benchmark::benchmark)

add_executable(timing timing.c)
target_compile_definitions(timing PRIVATE _GNU_SOURCE)
target_link_libraries(timing PRIVATE isomt::shared m)

# perf/arm64-model builds this for aarch64. The target gives the linters its flags.
add_library(routine_traces OBJECT EXCLUDE_FROM_ALL routine_traces.c)
target_link_libraries(routine_traces PRIVATE isomt_internals)
