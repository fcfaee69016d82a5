# The back ends, each a folder here. Every build needs the portable one.
set(all_backends
  portable
  adx
  ifma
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

# isomt_lane_code(NAME LIBRARY LANES FLAG...) compiles core/simd/routines over the current folder's
# instructions.h, as the target isomt_NAME_routines. That defines the symbol lane_code_NAME.
function(isomt_lane_code name library lanes)
  set(sources fp_routines.c)
  if(lanes EQUAL 8)
    list(APPEND sources fp2_routines.c dac_one_point.c dac_two_points.c fp_1x8.c)
  endif()
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/core/simd/routines/)
  isomt_backend_sources(${name}_routines ${library} ${sources})
  target_compile_definitions(isomt_${name}_routines PRIVATE BACKEND=${name} BACKEND_LANES=${lanes})
  # Vectors are passed to inline functions only, so their calling convention is moot.
  target_compile_options(isomt_${name}_routines PRIVATE -Wno-psabi ${ARGN})
endfunction()

foreach(backend ${ISOMT_BACKENDS})
  add_subdirectory(${backend})
  string(APPEND each_backend "EACH(${backend})")
endforeach()
target_compile_definitions(isomt_core_backend PRIVATE "ISOMT_BACKENDS=${each_backend}")
