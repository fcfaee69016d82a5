# The back ends, each a folder here. Every build needs the portable one.
set(all_backends
  portable
  adx
  ifma
  avx_ifma
  avx512f
  arm64
)
set(ISOMT_BACKENDS "" CACHE STRING "The back ends to build, if not all of them")
set(ISOMT_SKIP_BACKENDS "$ENV{ISOMT_SKIP_BACKENDS}" CACHE STRING "Or those to leave out")
if(WIN32) # The assembly is for ELF, and MinGW does not align the stack for vectors.
  set(all_backends portable)
endif()
if(NOT ISOMT_BACKENDS)
  set(ISOMT_BACKENDS ${all_backends})
  list(REMOVE_ITEM ISOMT_BACKENDS ${ISOMT_SKIP_BACKENDS})
elseif(NOT portable IN_LIST ISOMT_BACKENDS)
  message(FATAL_ERROR "ISOMT_BACKENDS must include portable")
endif()

list(TRANSFORM isomt_folders PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE below)
set_property(GLOBAL PROPERTY isomt_below_backends ${below})

# isomt_backend_sources(NAME LIBRARY SOURCE...) compiles sources of the back end in the current
# folder as the target isomt_NAME, and puts them into the library.
function(isomt_backend_sources name library)
  get_property(below GLOBAL PROPERTY isomt_below_backends)
  add_library(isomt_${name} OBJECT ${ARGN})
  target_include_directories(isomt_${name} PRIVATE . ${below})
  target_link_libraries(isomt_${name} PRIVATE isomt_settings)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:isomt_${name}>)
endfunction()

# isomt_lane_code(NAME LIBRARY FOLDER FLAG...) compiles core/simd/routines over the current folder's
# instructions.h and FOLDER's unit.h, as the target isomt_NAME_routines. That defines the symbol
# lane_code_NAME.
function(isomt_lane_code name library folder)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/simd/routines/*.c)
  isomt_backend_sources(${name}_routines ${library} ${sources})
  target_include_directories(isomt_${name}_routines
                             PRIVATE ${folder} ${PROJECT_SOURCE_DIR}/core/simd/routines)
  target_compile_definitions(isomt_${name}_routines PRIVATE BACKEND=${name})
  # Vectors are passed to inline functions only, so their calling convention is moot.
  target_compile_options(isomt_${name}_routines PRIVATE -Wno-psabi ${ARGN})
endfunction()

# The same for real instructions, which the flags allow. Nothing calls these routines unless the CPU
# has them.
function(isomt_vector_routines name library folder)
  isomt_lane_code(${name} ${library} ${folder} ${ARGN})
  # GCC would regroup the sums that are ordered to keep carries off the critical path.
  target_compile_options(isomt_${name}_routines PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-reassoc>)
  if(NOT ISOMT_BUILD_CHECKS AND NOT ISOMT_SANITIZE)
    # Unoptimised, each inlined routine keeps its own variables, and one frame outgrows a worker's
    # stack.
    target_compile_options(isomt_${name}_routines PRIVATE -O3)
  endif()
  if(ISOMT_SANITIZE AND NOT ISOMT_SANITIZE STREQUAL "memory")
    # Unrolled, it would take minutes to instrument. The tests' plain lanes check the same source.
    target_compile_options(isomt_${name}_routines PRIVATE -fno-sanitize=all)
  endif()
endfunction()

# isomt_lane_backend(NAME CAN_BUILD FLAG...) is a whole back end with lanes: the descriptor NAME.c,
# and its routines if this compiler and architecture can have them.
function(isomt_lane_backend name can_build)
  isomt_backend_sources(${name} isomt ${name}.c)
  if(can_build)
    isomt_vector_routines(${name} isomt ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
    target_compile_definitions(isomt_${name} PRIVATE LANE_CODE=lane_code_${name})
  endif()
endfunction()

foreach(backend ${ISOMT_BACKENDS})
  add_subdirectory(${backend})
  string(APPEND each_backend "EACH(${backend})")
endforeach()
target_compile_definitions(isomt_core_backend PRIVATE "ISOMT_BACKENDS=${each_backend}")
