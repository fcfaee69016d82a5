pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# jemalloc belongs in executables only: in a library it would replace the host's malloc.
if(ISOMT_SANITIZE)
  set(jemalloc_default OFF)
else()
  set(jemalloc_default ON)
endif()
option(ISOMT_JEMALLOC "Link jemalloc into the programs" ${jemalloc_default})

add_library(isomt_apps_settings INTERFACE)
target_compile_definitions(isomt_apps_settings INTERFACE _GNU_SOURCE)
target_link_libraries(isomt_apps_settings INTERFACE isomt PkgConfig::JANSSON m)
add_library(isomt_apps STATIC)
target_link_libraries(isomt_apps PUBLIC isomt_apps_settings)

# The folders, lowest first. Each sees itself, those before it and the library's public headers.
set(seen "")
foreach(folder cli io params session keys lab/measure lab commands)
  string(REPLACE / _ target isomt_apps_${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  list(APPEND seen ${folder})
  add_library(${target} OBJECT ${sources})
  target_include_directories(${target} PRIVATE ${seen})
  target_link_libraries(${target} PRIVATE isomt_apps_settings)
  target_sources(isomt_apps PRIVATE $<TARGET_OBJECTS:${target}>)
endforeach()
target_include_directories(isomt_apps INTERFACE ${seen})

# Only the programs use OpenMP. They lend its threads to the library.
find_package(OpenMP REQUIRED COMPONENTS C)
target_link_libraries(isomt_apps_session PRIVATE OpenMP::OpenMP_C)
target_link_libraries(isomt_apps PRIVATE OpenMP::OpenMP_C)

if(ISOMT_JEMALLOC)
  target_compile_definitions(isomt_apps_io PRIVATE ISOMT_JEMALLOC)
  pkg_check_modules(JEMALLOC REQUIRED IMPORTED_TARGET jemalloc)
  find_library(JEMALLOC_ARCHIVE libjemalloc_pic.a HINTS ${JEMALLOC_LIBRARY_DIRS})
  if(ISOMT_QUICK_START AND JEMALLOC_ARCHIVE)
    target_link_libraries(isomt_apps INTERFACE ${JEMALLOC_ARCHIVE} ${CMAKE_DL_LIBS} m)
    target_link_options(isomt_apps INTERFACE -static-libgcc) # for the unwinder that it names
  else()
    target_link_libraries(isomt_apps INTERFACE PkgConfig::JEMALLOC)
  endif()
endif()

foreach(scheme csidh bsidh)
  add_executable(${scheme}_mt ${scheme}_mt.c)
  target_link_libraries(${scheme}_mt PRIVATE isomt_apps ${CMAKE_DL_LIBS})
  if(isomt_crypto_archive)
    set_target_properties(${scheme}_mt PROPERTIES ISOMT_CRYPTO ${isomt_crypto_archive})
  endif()
endforeach()
