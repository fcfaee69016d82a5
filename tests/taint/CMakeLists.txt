# The checker is MemorySanitizer if the build has it, and else Valgrind, which cannot run beside
# other sanitizers.
if(ISOMT_SANITIZE STREQUAL "memory")
  set(checker "")
  set(branch_report "use-of-uninitialized-value")
  set(address_report "use-of-uninitialized-value")
elseif(ISOMT_SANITIZE)
  return()
else()
  find_program(VALGRIND valgrind REQUIRED)
  set(checker ${VALGRIND} --quiet --error-exitcode=1 --exit-on-first-error=yes --fair-sched=yes)
  set(branch_report "Conditional jump")
  set(address_report "Use of uninitialised value")
endif()

add_executable(taint taint.c)
target_link_libraries(taint PRIVATE isomt_scenes)

# The arguments are those of taint.c. With EXPECT, the test passes if a leak is reported so.
function(taint_test)
  cmake_parse_arguments(TAINT "" "EXPECT" "" ${ARGN})
  list(JOIN TAINT_UNPARSED_ARGUMENTS "_" name)
  add_test(NAME taint.${name} COMMAND ${checker} $<TARGET_FILE:taint> ${TAINT_UNPARSED_ARGUMENTS})
  set_tests_properties(taint.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 COST 10
                       ENVIRONMENT OMP_WAIT_POLICY=passive)
  if(TAINT_EXPECT)
    set_tests_properties(taint.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${TAINT_EXPECT}")
  endif()
endfunction()

function(planted_leaks backend)
  taint_test(${backend} branch EXPECT "${branch_report}.*xmul_that_branches")
  taint_test(${backend} address EXPECT "${address_report}.*xmul_that_looks_up")
  taint_test(${backend} scalar EXPECT "${branch_report}.*xmul_that_branches")
  taint_test(${backend} digits EXPECT "${branch_report}.*find_line_end")
endfunction()

if(NOT checker)
  taint_test(ifma calls coding styles variants ladders)
  taint_test(ifma real widths widest)
  taint_test(ifma abreast crews)
  taint_test(portable calls styles)
  planted_leaks(ifma)
  return()
endif()

taint_test(adx calls coding)
taint_test(adx styles variants ladders)
taint_test(portable calls styles)
taint_test(plain-lanes brief)
taint_test(plain-lanes abreast)
taint_test(portable worker EXPECT "Thread 2.*${branch_report}.*xmul_that_branches")
planted_leaks(portable)

# The rest is for scripts/test-taint, which repeats it all with each compiler and level.
if(ISOMT_BUILD_CHECKS)
  foreach(groups "adx;real" "adx;widths" "adx;widest" "portable;coding;variants;ladders"
          "portable;real" "portable;widths" "plain-lanes;split" "plain-lanes;lone" "plain-lanes;quadratic")
    taint_test(${groups})
  endforeach()
else()
  taint_test(adx real widths)
endif()
