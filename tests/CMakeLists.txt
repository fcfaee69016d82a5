find_package(GTest REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmpxx)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
include(GoogleTest)

# Optimising the tests themselves would cost more time than it saves.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O0>")

# One unit for each target compiles Google Test's templates once.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

add_library(isomt_test_support STATIC support/fixtures.cpp support/oracle.cpp support/vectors.cpp)
target_include_directories(isomt_test_support PUBLIC support)
target_compile_definitions(isomt_test_support PRIVATE
  VECTOR_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/vectors")
target_compile_definitions(isomt_test_support PUBLIC
  PARAMS_DIRECTORY="${PROJECT_SOURCE_DIR}/params")
target_link_libraries(isomt_test_support PUBLIC
  isomt_test_backends GTest::gtest_main OpenMP::OpenMP_CXX PkgConfig::GMP PkgConfig::JANSSON)

# Tests run side by side, and a team that spins at OpenMP's barriers would starve the others.
foreach(layer core platform scheduler parallel api)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*_test.cpp)
  add_executable(${layer}_test ${sources})
  target_link_libraries(${layer}_test PRIVATE isomt_test_support)
  gtest_discover_tests(${layer}_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 600 ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()
set(CMAKE_UNITY_BUILD OFF)

target_link_options(parallel_test PRIVATE LINKER:--wrap=toss_coin) # to plant faulty coins
target_link_options(parallel_test PRIVATE LINKER:--wrap=xmul,--wrap=xisog,--wrap=xeval) # and results

# A COST starts the long tests first, and leaves the short ones to fill the cores at the end.
file(GLOB suites CONFIGURE_DEPENDS apps/test_*.py)
list(TRANSFORM suites REPLACE "^.*/test_(.*)\\.py$" "\\1")
if(ISOMT_SANITIZE) # whose shadow memory fits neither QEMU nor a cap, and which cannot be traced
  list(REMOVE_ITEM suites older_cpus limits interruptions threads)
endif()
foreach(suite ${suites})
  add_test(NAME apps.${suite} COMMAND Python3::Interpreter -B -m unittest -v test_${suite}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/apps)
  set_tests_properties(apps.${suite} PROPERTIES
    ENVIRONMENT "ISOMT_PROGRAMS=$<TARGET_FILE_DIR:csidh_mt>;OMP_WAIT_POLICY=passive"
    TIMEOUT 600 COST 10)
endforeach()

add_subdirectory(trust)
add_subdirectory(taint)
add_subdirectory(qemu)
add_subdirectory(bounds)
if(ISOMT_FUZZ)
  add_subdirectory(fuzz)
endif()

if(TARGET isomt_avx_ifma_routines)
  add_test(NAME avx_ifma.objects
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/core/backend/evex/check_objects.py
                   "$<TARGET_OBJECTS:isomt_avx_ifma_routines>" "$<TARGET_OBJECTS:isomt_avx_evex_routines>")
endif()
