# scripts/test-bounds builds the prover itself. This target only gives the linters its flags.
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(bounds_for_linters OBJECT EXCLUDE_FROM_ALL ${sources})
get_property(below GLOBAL PROPERTY isomt_below_backends)
target_include_directories(bounds_for_linters PRIVATE . ${below}
  ${PROJECT_SOURCE_DIR}/core/simd/routines ${PROJECT_SOURCE_DIR}/core/backend/ifma)
target_compile_definitions(bounds_for_linters PRIVATE BACKEND=ifma)
target_compile_options(bounds_for_linters PRIVATE
  -Wno-psabi -Wno-missing-braces -Wno-deprecated-anon-enum-enum-conversion)
set_target_properties(bounds_for_linters PROPERTIES CXX_STANDARD 20 UNITY_BUILD ON)
set_source_files_properties(carries_1x8.c inlined.c PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
