# The top layer, which the programs and tests link. Users get it through cmake/Libraries.cmake.
add_library(isomt STATIC
  batch.c batch_contexts.c bounds.c bsidh_keys.c bsike.c buffers.c build_info.c context.c costs.c
  csidh_actions.c csidh_curves.c csidh_keys.c entropy.c format_bytes.c format_layout.c format_text.c
  hash.c isogeny.c key_text.c observer.c params.c params_bsidh.c params_builder.c params_csidh.c
  params_finish.c params_numbers.c placement.c probes.c request.c seeds.c status.c text_reader.c)
target_include_directories(isomt PUBLIC ${PROJECT_SOURCE_DIR}/include)
set_target_properties(isomt PROPERTIES OUTPUT_NAME isomt_api)
target_compile_definitions(isomt PRIVATE _GNU_SOURCE ISOMT_VERSION="${PROJECT_VERSION}")
target_include_directories(isomt SYSTEM PRIVATE ${OPENSSL_INCLUDE_DIR})

# A program may name another libcrypto in its ISOMT_CRYPTO property.
set(own_crypto "$<TARGET_PROPERTY:ISOMT_CRYPTO>")
target_link_libraries(isomt
  PRIVATE isomt_parallel m
  INTERFACE "$<IF:$<BOOL:${own_crypto}>,${own_crypto},OpenSSL::Crypto>")

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(build_info ${CMAKE_CURRENT_BINARY_DIR}/build_info.h)
set(write_build_info ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DHEADER=${build_info}
    "-DFLAGS=${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}"
    -P ${PROJECT_SOURCE_DIR}/cmake/BuildInfo.cmake)
execute_process(COMMAND ${write_build_info}) # so that linters find it before any build
add_custom_target(isomt_build_info COMMAND ${write_build_info} BYPRODUCTS ${build_info} VERBATIM)
add_dependencies(isomt isomt_build_info)
target_include_directories(isomt PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
