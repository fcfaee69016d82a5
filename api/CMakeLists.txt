add_library(isomt STATIC
  bounds.c bsidh_keys.c bsike.c buffers.c context.c csidh_actions.c csidh_curves.c csidh_keys.c entropy.c
  hash.c isogeny.c key_text.c params.c placement.c probes.c status.c)
add_library(isomt::isomt ALIAS isomt)
target_include_directories(isomt PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(isomt PRIVATE _GNU_SOURCE ISOMT_VERSION="${PROJECT_VERSION}")
target_include_directories(isomt SYSTEM PRIVATE ${OPENSSL_INCLUDE_DIR})

# A program may name another libcrypto in its ISOMT_CRYPTO property.
set(own_crypto "$<TARGET_PROPERTY:ISOMT_CRYPTO>")
target_link_libraries(isomt
  PRIVATE isomt_parallel m
  INTERFACE "$<IF:$<BOOL:${own_crypto}>,${own_crypto},OpenSSL::Crypto>")

target_sources(isomt PRIVATE
  params_bsidh.c params_builder.c params_csidh.c params_finish.c params_numbers.c)
