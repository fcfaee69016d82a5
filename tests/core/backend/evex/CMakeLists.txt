# avx-ifma's routines with their two products in the EVEX form, and a descriptor that takes those
# where the CPU has only AVX-512 IFMA. A program that links these objects gets them in place of the
# library's descriptor.
add_library(isomt_evex INTERFACE)
if(NOT (TARGET isomt_avx_ifma_routines OR (TARGET isomt_avx_ifma AND ISOMT_SANITIZE STREQUAL "memory")))
  return()
endif()
get_property(flags GLOBAL PROPERTY isomt_avx_ifma_flags)
if(ISOMT_SANITIZE STREQUAL "memory")
  list(APPEND flags -mavx512vl -mavx512ifma)
endif()

set(folder ${PROJECT_SOURCE_DIR}/core/backend/avx_ifma)
add_library(isomt_evex_routines_archive STATIC)
isomt_vector_routines(avx_evex isomt_evex_routines_archive ${folder} ${flags})
target_compile_definitions(isomt_avx_evex_routines PRIVATE ENCODING="evex")

add_library(isomt_evex_descriptor OBJECT evex.c)
target_include_directories(isomt_evex_descriptor PRIVATE ${folder})
target_link_libraries(isomt_evex_descriptor PRIVATE isomt_internals)
if(TARGET isomt_avx_ifma_routines)
  target_compile_definitions(isomt_evex_descriptor PRIVATE LANE_CODE=lane_code_avx_ifma)
endif()
target_link_libraries(isomt_evex INTERFACE
  $<TARGET_OBJECTS:isomt_evex_descriptor> isomt_evex_routines_archive)

# The programs with that descriptor, for the vectors and for perf/compare.
if(ISOMT_BUILD_TESTS)
  foreach(scheme csidh bsidh)
    add_executable(${scheme}_mt_evex ${PROJECT_SOURCE_DIR}/apps/${scheme}_mt.c)
    target_link_libraries(${scheme}_mt_evex PRIVATE isomt_evex isomt_apps ${CMAKE_DL_LIBS})
    set_target_properties(${scheme}_mt_evex PROPERTIES
      OUTPUT_NAME ${scheme}_mt RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/evex)
  endforeach()
endif()
