add_subdirectory(recipe)

set(lane_kernels asm/lanes.c asm/lone_chains.c asm/pair_chains.c asm/parts.c)
isomt_layer(isomt_core asm/table_waves.c $<TARGET_OBJECTS:isomt_plain_lanes>
  cpu.c curve.c elligator.c field.c field_abreast.c field_adx.c field_counting.c field_lanes.c
  field_portable.c field_quadratic.c four_isogeny.c full_order.c gcd.c group_order.c
  hidden_factors.c isogeny.c kernel_table.c keyspace.c lane_curve.c lanes.c lattice_ball.c limbs.c
  montgomery_codomain.c natural.c params_builtin.c poly.c primality.c random_source.c
  remainder_tree.c resultant.c start_basis.c torsion.c two_torsion.c validate.c)
# The lane kernels pass vectors to inline functions only, so their calling convention is moot.
set_source_files_properties(${lane_kernels} asm/table_waves.c PROPERTIES COMPILE_OPTIONS -Wno-psabi)
target_link_libraries(isomt_core PUBLIC isomt_recipe)

# The same kernels in plain C. Only tests run them, so a quick build matters more than their speed,
# except where an optimisation level is what is being checked.
add_library(isomt_plain_lanes OBJECT ${lane_kernels})
target_include_directories(isomt_plain_lanes PRIVATE . recipe)
if(NOT ISOMT_BUILD_CHECKS)
  target_compile_options(isomt_plain_lanes PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
  enable_language(ASM)
  target_sources(isomt_core PRIVATE asm/adx.S field_adx_wide.c)
  target_compile_definitions(isomt_core PRIVATE ISOMT_HAVE_ADX PUBLIC ISOMT_HAVE_IFMA)

  # The only code that is compiled for AVX-512. Nothing calls it unless the CPU has that.
  add_library(isomt_ifma OBJECT ${lane_kernels})
  target_include_directories(isomt_ifma PRIVATE . recipe)
  target_compile_options(isomt_ifma PRIVATE -mavx512f -mavx512vl -mavx512ifma)
  if(ISOMT_SANITIZE AND NOT ISOMT_SANITIZE STREQUAL "memory")
    # Unrolled, it would take minutes to instrument. The plain build of the same source is checked.
    target_compile_options(isomt_ifma PRIVATE -fno-sanitize=all)
  endif()
  target_sources(isomt_core PRIVATE $<TARGET_OBJECTS:isomt_ifma>)
endif()

find_path(VALGRIND_INCLUDE_DIR valgrind/memcheck.h)
if(VALGRIND_INCLUDE_DIR)
  target_compile_definitions(isomt_core PUBLIC ISOMT_HAVE_VALGRIND)
  target_include_directories(isomt_core SYSTEM PUBLIC ${VALGRIND_INCLUDE_DIR})
endif()
