find_package(GTest REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmpxx)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
include(GoogleTest)

# Optimising the tests themselves would cost more time than it saves.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O0>")

add_library(isomt_test_support STATIC support/fixtures.cpp support/oracle.cpp support/vectors.cpp)
target_include_directories(isomt_test_support PUBLIC support)
target_compile_definitions(isomt_test_support PRIVATE
  VECTOR_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/vectors")
target_link_libraries(isomt_test_support PUBLIC
  isomt isomt_parallel GTest::gtest_main OpenMP::OpenMP_CXX PkgConfig::GMP PkgConfig::JANSSON)

function(isomt_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE isomt_test_support)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

isomt_test(core_test
  core/curve_test.cpp core/field_test.cpp core/isogeny_test.cpp core/lanes_test.cpp
  core/poly_test.cpp core/quadratic_test.cpp core/recipe_test.cpp core/validate_test.cpp)
isomt_test(scheduler_test scheduler/team_test.cpp scheduler/topology_test.cpp)
isomt_test(parallel_test
  parallel/action_test.cpp parallel/cost_test.cpp parallel/kernel_bits_test.cpp
  parallel/strategy_test.cpp)
isomt_test(api_test api/bsidh_test.cpp api/contract_test.cpp api/csidh_test.cpp
  api/key_text_test.cpp)

set(suites bsidh keys mathematics reports usage)
if(NOT ISOMT_SANITIZE) # QEMU cannot map a sanitizer's shadow memory
  list(APPEND suites older_cpus)
endif()
foreach(suite ${suites})
  add_test(NAME cli.${suite} COMMAND Python3::Interpreter -B -m unittest -v test_${suite}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli.${suite} PROPERTIES
    ENVIRONMENT "ISOMT_PROGRAMS=$<TARGET_FILE_DIR:csidh_mt>" TIMEOUT 600)
endforeach()

add_subdirectory(taint)
