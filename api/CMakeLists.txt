find_package(OpenSSL 1.1.1 REQUIRED COMPONENTS Crypto)

add_library(isomt STATIC
  bsidh_keys.c bsike.c buffers.c context.c csidh_keys.c entropy.c hash.c isogeny.c key_text.c
  params.c placement.c probes.c status.c)
add_library(isomt::isomt ALIAS isomt)
target_include_directories(isomt PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(isomt PRIVATE _GNU_SOURCE ISOMT_VERSION="${PROJECT_VERSION}")
target_link_libraries(isomt PRIVATE isomt_parallel OpenSSL::Crypto m)
