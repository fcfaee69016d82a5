# The settings that every target shares.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Ask the compiler, since `-m32` or a cross compiler may come without CMAKE_SYSTEM_PROCESSOR.
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" ISOMT_FOR_X86_64)
set(for_x86_64 ${ISOMT_FOR_X86_64})
check_symbol_exists(__AARCH64EL__ "" ISOMT_FOR_AARCH64)
if(ISOMT_FOR_AARCH64 AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(for_aarch64 ON)
endif()

add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>" # C++17 cannot name members
  "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wshadow;-Wconversion;-Wvla;-Wmissing-prototypes>"
  "$<$<BOOL:${ISOMT_WERROR}>:-Werror>")

if(MINGW) # whose isinf has a branch for floats, which warns when given a double
  add_compile_options(-Wno-float-conversion)
endif()

# Distributions ask for link-time optimisation. It would move code across the units that the
# constant-time checks see, and its objects cannot have their names hidden (cmake/Libraries.cmake).
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-fno-lto>")

# Distributions set CFLAGS and no ASMFLAGS. But one object without the control-flow protection's
# note takes it from the whole library, and debug information would name the build directory.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(REGEX MATCHALL "-(fcf-protection|fhardened|mbranch-protection|f[a-z]+-prefix-map)[^ ]*"
       assembly_flags "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}")
add_compile_options("$<$<COMPILE_LANGUAGE:ASM>:${assembly_flags}>")

# What is installed finds its dependencies where they were at build time, unless the packager says
# otherwise. A cross build's paths mean nothing on the target.
if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH AND NOT CMAKE_CROSSCOMPILING)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

if(ISOMT_SANITIZE)
  add_compile_options(-fsanitize=${ISOMT_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ISOMT_SANITIZE})
  # Clang takes minutes to unroll instrumented loops. Only the taint test needs them as shipped.
  if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND NOT ISOMT_SANITIZE STREQUAL "memory")
    add_compile_options("SHELL:-mllvm -pragma-unroll-threshold=0" -Wno-pass-failed)
  endif()
endif()
