# The lane routines in plain C, which any CPU and Valgrind can run. A quick build matters more than
# their speed, except where an optimisation level is what is being checked.
if(NOT ISOMT_BUILD_CHECKS)
  set(level $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()

add_library(isomt_test_backends STATIC)
target_include_directories(isomt_test_backends INTERFACE .)
target_link_libraries(isomt_test_backends PUBLIC isomt_evex isomt_internals)
isomt_backend_sources(backend_list isomt_test_backends test_backends.c)
target_include_directories(isomt_backend_list PRIVATE ${PROJECT_SOURCE_DIR}/platform)

# plain_backend(NAME BACKEND) has the lanes, radix and registers of that back end.
function(plain_backend name like)
  set(folder ${PROJECT_SOURCE_DIR}/core/backend/${like})
  isomt_lane_code(${name} isomt_test_backends ${folder} ${level})
  isomt_backend_sources(${name} isomt_test_backends plain_backend.c)
  target_include_directories(isomt_${name} PRIVATE ${folder})
  target_compile_definitions(isomt_${name} PRIVATE
    DESCRIPTOR=backend_${name} NAME="${name}" LANE_CODE=lane_code_${name})
endfunction()
plain_backend(plain_lanes ifma)
plain_backend(plain_4_lanes avx_ifma)
plain_backend(plain_28_bits avx512f)
