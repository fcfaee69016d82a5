set(assembly ${PROJECT_SOURCE_DIR}/core/asm/x86_64)
isomt_backend_sources(adx isomt adx.c)
target_include_directories(isomt_adx PRIVATE ${assembly})
if(for_x86_64)
  target_sources(isomt_adx PRIVATE
    ${assembly}/adx.S ${assembly}/field_adx.c ${assembly}/field_adx_wide.c)
endif()
