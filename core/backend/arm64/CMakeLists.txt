set(assembly ${PROJECT_SOURCE_DIR}/core/asm/aarch64)
isomt_backend_sources(arm64 isomt arm64.c)
target_include_directories(isomt_arm64 PRIVATE ${assembly})
if(for_aarch64)
  target_sources(isomt_arm64 PRIVATE
    ${assembly}/arm64.S ${assembly}/field_arm64.c ${assembly}/field_arm64_strips.c)
  target_compile_definitions(isomt_arm64 PRIVATE HAS_ASSEMBLY)
endif()
