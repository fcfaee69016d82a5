add_subdirectory(recipe)

isomt_layer(isomt_core
  cpu.c curve.c elligator.c field.c field_adx.c field_counting.c field_portable.c gcd.c isogeny.c
  kernel_table.c keyspace.c limbs.c params_builtin.c poly.c random_source.c remainder_tree.c
  resultant.c validate.c)
target_link_libraries(isomt_core PUBLIC isomt_recipe)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
  enable_language(ASM)
  target_sources(isomt_core PRIVATE asm/adx.S)
  target_compile_definitions(isomt_core PRIVATE ISOMT_HAVE_ADX)
endif()

find_path(VALGRIND_INCLUDE_DIR valgrind/memcheck.h)
if(VALGRIND_INCLUDE_DIR)
  target_compile_definitions(isomt_core PUBLIC ISOMT_HAVE_VALGRIND)
  target_include_directories(isomt_core SYSTEM PUBLIC ${VALGRIND_INCLUDE_DIR})
endif()
