# Valgrind cannot run beside a sanitizer.
if(ISOMT_SANITIZE)
  return()
endif()

find_program(VALGRIND valgrind REQUIRED)
add_executable(taint taint.c)
target_link_libraries(taint PRIVATE isomt isomt_parallel)
target_include_directories(taint PRIVATE ${PROJECT_SOURCE_DIR}/api)

# The arguments are those of taint.c. A planted leak must be reported, and as the given kind.
function(taint_test)
  cmake_parse_arguments(TAINT "" "EXPECT" "" ${ARGN})
  list(JOIN TAINT_UNPARSED_ARGUMENTS "_" name)
  add_test(NAME taint.${name} COMMAND ${VALGRIND} --quiet --error-exitcode=1 --fair-sched=yes
           --exit-on-first-error=yes $<TARGET_FILE:taint> ${TAINT_UNPARSED_ARGUMENTS})
  set_tests_properties(taint.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  if(TAINT_EXPECT)
    set_tests_properties(taint.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${TAINT_EXPECT}")
  endif()
endfunction()

foreach(backend portable adx)
  taint_test(${backend} oayt hvelu 1)
  taint_test(${backend} mcr svelu 2)
  taint_test(${backend} dummy-free tvelu 1)
endforeach()
taint_test(adx oayt hvelu 8)
taint_test(portable oayt hvelu 1 branch EXPECT "Conditional jump.*xmul_that_branches")
taint_test(portable oayt hvelu 1 address EXPECT "Use of uninitialised value.*xmul_that_looks_up")
taint_test(portable oayt hvelu 1 digits EXPECT "Conditional jump.*find_line_end")
