# These need only the library, so that other compilers, checkers and targets can build them alone.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
add_compile_options(-O1)

add_library(isomt_scenes STATIC checks.c lender.c operations.c scene.c sets.c small_stack.c)
target_include_directories(isomt_scenes PUBLIC .)
target_link_libraries(isomt_scenes PUBLIC isomt_test_backends OpenMP::OpenMP_C Threads::Threads
                      ${CMAKE_DL_LIBS})

add_library(isomt_heap OBJECT heap.c)
target_link_libraries(isomt_heap PUBLIC isomt_scenes OpenSSL::Crypto)
target_link_options(isomt_heap INTERFACE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=free)

foreach(program cancel dit faults hosts mxcsr queue remains same_graph soak stack stress
                task_orders)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE isomt_scenes)
endforeach()
target_link_libraries(faults PRIVATE isomt_heap)
target_link_libraries(remains PRIVATE isomt_heap)
target_link_options(hosts PRIVATE LINKER:--wrap=fopen,--wrap=pthread_create)
target_link_options(cancel PRIVATE LINKER:--wrap=is_cancelled)
target_link_options(dit PRIVATE LINKER:--wrap=is_cancelled,--wrap=scrub_thread,--wrap=shake256)
if(CMAKE_CROSSCOMPILING) # for QEMU's sake
  target_link_options(dit PRIVATE LINKER:--wrap=getauxval)
  target_compile_definitions(dit PRIVATE EMULATED)
endif()
target_link_options(task_orders PRIVATE LINKER:--wrap=team_execute)
target_link_options(mxcsr PRIVATE LINKER:--wrap=is_cancelled)
# Binding a symbol late saves every register on the stack, which would be the test's own doing.
target_link_options(remains PRIVATE LINKER:-z,now)

# trust_test(NAME COMMAND ... [ENVIRONMENT ...] [EXPECT output of a planted fault])
function(trust_test name)
  cmake_parse_arguments(TRUST "" "EXPECT" "COMMAND;ENVIRONMENT" ${ARGN})
  add_test(NAME trust.${name} COMMAND ${TRUST_COMMAND})
  set_tests_properties(trust.${name} PROPERTIES TIMEOUT 600 COST 5
                       ENVIRONMENT "${TRUST_ENVIRONMENT}")
  if(TRUST_EXPECT)
    set_tests_properties(trust.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${TRUST_EXPECT}")
  endif()
endfunction()

trust_test(stress COMMAND stress)
if(ISOMT_SANITIZE STREQUAL "thread")
  trust_test(stress_planted COMMAND stress race EXPECT "data race.*race")
  return()
endif()

trust_test(faults COMMAND faults ENVIRONMENT OMP_WAIT_POLICY=passive)
trust_test(cancel COMMAND cancel)
trust_test(queue COMMAND queue)
trust_test(mxcsr COMMAND mxcsr ENVIRONMENT OMP_WAIT_POLICY=passive)
trust_test(dit COMMAND dit ENVIRONMENT OMP_WAIT_POLICY=passive)
set_tests_properties(trust.dit PROPERTIES SKIP_RETURN_CODE 77)
trust_test(same_graph COMMAND same_graph)
trust_test(task_orders COMMAND task_orders)
trust_test(task_orders_planted COMMAND task_orders planted EXPECT "order of the tasks matters")
trust_test(soak COMMAND soak 12 1 ENVIRONMENT OMP_WAIT_POLICY=passive)
trust_test(soak_planted COMMAND soak 2000 1 planted EXPECT "failed: exchange")
trust_test(hosts COMMAND hosts)
foreach(variable OMP_THREAD_LIMIT=1 OMP_THREAD_LIMIT=3 OMP_DYNAMIC=true OMP_PROC_BIND=true
                 OMP_PROC_BIND=master OMP_NUM_THREADS=1)
  trust_test(hosts.${variable} COMMAND hosts ENVIRONMENT ${variable})
endforeach()
if(NOT ISOMT_SANITIZE) # which lays out stacks in its own way
  # From its cache, glibc would give an OpenMP thread the larger stack that another thread had.
  trust_test(remains COMMAND remains
             ENVIRONMENT OMP_STACKSIZE=128K GLIBC_TUNABLES=glibc.pthread.stack_cache_size=0)
  trust_test(stack COMMAND stack ENVIRONMENT OMP_STACKSIZE=128K)
endif()
