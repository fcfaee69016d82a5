pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# jemalloc belongs in executables only: in a library it would replace the host's malloc.
if(ISOMT_SANITIZE)
  set(jemalloc_default OFF)
else()
  set(jemalloc_default ON)
endif()
option(ISOMT_JEMALLOC "Link jemalloc into the programs" ${jemalloc_default})

add_library(isomt_apps STATIC
  command_line.c elements.c exchange.c experiments.c fail.c field_bench.c files.c key_commands.c
  key_files.c listings.c numbers.c report.c session.c)
target_compile_definitions(isomt_apps PUBLIC _GNU_SOURCE)
target_link_libraries(isomt_apps PUBLIC isomt::isomt PkgConfig::JANSSON m)

if(ISOMT_JEMALLOC)
  pkg_check_modules(JEMALLOC REQUIRED IMPORTED_TARGET jemalloc)
  # The shared jemalloc loads the C++ runtime, which adds a millisecond to every command.
  find_library(JEMALLOC_ARCHIVE libjemalloc_pic.a HINTS ${JEMALLOC_LIBRARY_DIRS})
  if(JEMALLOC_ARCHIVE)
    target_link_libraries(isomt_apps INTERFACE ${JEMALLOC_ARCHIVE} ${CMAKE_DL_LIBS} m)
  else()
    target_link_libraries(isomt_apps INTERFACE PkgConfig::JEMALLOC)
  endif()
endif()

foreach(scheme csidh bsidh)
  add_executable(${scheme}_mt ${scheme}_mt.c ${scheme}_scheme.c)
  target_link_libraries(${scheme}_mt PRIVATE isomt_apps)
endforeach()
