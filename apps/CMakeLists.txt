pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# jemalloc belongs in executables only: in a library it would replace the host's malloc.
if(ISOMT_SANITIZE)
  set(jemalloc_default OFF)
else()
  set(jemalloc_default ON)
endif()
option(ISOMT_JEMALLOC "Link jemalloc into the programs" ${jemalloc_default})

add_library(isomt_apps STATIC
  command_line.c elements.c fail.c files.c json_text.c key_commands.c key_files.c listings.c
  numbers.c params_new.c params_read.c params_write.c report.c session.c set_choice.c text_file.c)
target_sources(isomt_apps PRIVATE
  batch_command.c key_formats.c key_hints.c key_parse.c line_reader.c request.c)
target_include_directories(isomt_apps PUBLIC . lab)
target_compile_definitions(isomt_apps PUBLIC _GNU_SOURCE)
target_link_libraries(isomt_apps PUBLIC isomt PkgConfig::JANSSON m)

# Loading the shared jemalloc and libcrypto takes a third as long as an action.
option(ISOMT_QUICK_START "Link the programs with those two libraries' archives, if present" ON)

if(ISOMT_JEMALLOC)
  pkg_check_modules(JEMALLOC REQUIRED IMPORTED_TARGET jemalloc)
  find_library(JEMALLOC_ARCHIVE libjemalloc_pic.a HINTS ${JEMALLOC_LIBRARY_DIRS})
  if(ISOMT_QUICK_START AND JEMALLOC_ARCHIVE)
    target_link_libraries(isomt_apps INTERFACE ${JEMALLOC_ARCHIVE} ${CMAKE_DL_LIBS} m)
  else()
    target_link_libraries(isomt_apps INTERFACE PkgConfig::JEMALLOC)
  endif()
endif()

# Some systems build libcrypto with compression libraries, which its archive would need too.
pkg_check_modules(CRYPTO QUIET libcrypto)
find_library(CRYPTO_ARCHIVE libcrypto.a HINTS ${CRYPTO_LIBRARY_DIRS} NO_DEFAULT_PATH)
list(REMOVE_ITEM CRYPTO_STATIC_LIBRARIES crypto dl pthread)

add_executable(csidh_mt csidh_mt.c action_command.c bounds_command.c csidh_scheme.c)
add_executable(bsidh_mt bsidh_mt.c bsidh_scheme.c kem_commands.c)
add_subdirectory(lab)

foreach(scheme csidh bsidh)
  target_link_libraries(${scheme}_mt PRIVATE isomt_apps ${CMAKE_DL_LIBS})
  if(ISOMT_QUICK_START AND CRYPTO_ARCHIVE AND NOT CRYPTO_STATIC_LIBRARIES)
    set_target_properties(${scheme}_mt PROPERTIES ISOMT_CRYPTO ${CRYPTO_ARCHIVE})
  endif()
endforeach()
