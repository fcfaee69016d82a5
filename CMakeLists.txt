cmake_minimum_required(VERSION 3.20)
project(isomt VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Constant-time CSIDH and B-SIDH on assembly and pinned threads")

option(ISOMT_BUILD_TESTS "Build the tests and kernel benchmarks" OFF)
option(ISOMT_WERROR "Treat warnings as errors" OFF)
set(ISOMT_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES
   AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Layer.cmake)
find_package(PkgConfig REQUIRED)
find_package(OpenSSL 1.1.1 REQUIRED COMPONENTS Crypto)

add_subdirectory(core)
add_subdirectory(scheduler)
add_subdirectory(parallel)
add_subdirectory(api)
add_subdirectory(apps)

if(ISOMT_BUILD_TESTS)
  enable_language(CXX)
  enable_testing()
  add_subdirectory(tests)
  if(NOT ISOMT_SANITIZE)
    add_subdirectory(perf)
  endif()
endif()
