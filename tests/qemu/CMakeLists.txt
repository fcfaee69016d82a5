# What scripts/test-machines builds for aarch64 and runs under QEMU. It builds the plugin for this
# machine itself; the target here gives the linters its flags.
find_library(GMP_LIBRARY gmp)
add_executable(against_gmp EXCLUDE_FROM_ALL against_gmp.c moduli.c)
target_link_libraries(against_gmp PRIVATE isomt_scenes $<$<BOOL:${GMP_LIBRARY}>:${GMP_LIBRARY}>)

add_executable(traces EXCLUDE_FROM_ALL traces.c moduli.c qemu_stepper.c)
target_link_libraries(traces PRIVATE isomt_scenes)

add_library(qemu_plugin MODULE EXCLUDE_FROM_ALL qemu_plugin.c)
target_compile_definitions(qemu_plugin PRIVATE QEMU_MAJOR=7)
