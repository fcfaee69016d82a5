# A project that uses isomt, found in any of three ways.
cmake_minimum_required(VERSION 3.20)
project(isomt_examples LANGUAGES C)

if(ISOMT_DIRECTORY)
  add_subdirectory(${ISOMT_DIRECTORY} isomt EXCLUDE_FROM_ALL)
elseif(ISOMT_URL)
  include(FetchContent)
  FetchContent_Declare(isomt GIT_REPOSITORY ${ISOMT_URL} GIT_TAG ${ISOMT_COMMIT})
  FetchContent_MakeAvailable(isomt)
else()
  find_package(isomt 0.1 REQUIRED)
endif()

add_executable(exchange exchange.c)
target_link_libraries(exchange PRIVATE isomt::isomt)

add_executable(exchange_static exchange.c)
target_link_libraries(exchange_static PRIVATE isomt::static)
