# libFuzzer's targets, which scripts/fuzz runs. It is guided by the parsers and not the arithmetic.
foreach(layer isomt_api_context isomt_api_encoding isomt_api_params isomt_api_batch
              isomt_api_lab isomt_platform)
  target_compile_options(${layer} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
target_compile_options(isomt_apps_settings INTERFACE -fsanitize=fuzzer-no-link)

add_library(fuzz_harness OBJECT harness.c long_actions.c)
target_compile_definitions(fuzz_harness PRIVATE
  GOLDEN_DIRECTORY="${PROJECT_SOURCE_DIR}/tests/golden")
target_link_libraries(fuzz_harness PUBLIC isomt_apps OpenSSL::Crypto PkgConfig::GMP)
foreach(name malloc calloc realloc aligned_alloc strdup strndup free open_memstream fclose _Exit
             BN_CTX_new BN_CTX_free iconv_open iconv_close
             isomt_csidh_action_vartime isomt_csidh_action_vartime_many
             isomt_csidh_action_bounded isomt_csidh_action_bounded_many)
  target_link_options(fuzz_harness INTERFACE LINKER:--wrap=${name})
endforeach()

# Each program once more, with another name for its main.
foreach(scheme csidh bsidh)
  add_library(fuzz_${scheme} STATIC ${PROJECT_SOURCE_DIR}/apps/${scheme}_mt.c)
  target_compile_definitions(fuzz_${scheme} PRIVATE main=${scheme}_main)
  target_compile_options(fuzz_${scheme} PRIVATE -Wno-missing-prototypes)
  target_link_libraries(fuzz_${scheme} PRIVATE isomt_apps)
endforeach()

add_custom_target(fuzzers)
foreach(name action_lines batch_lines command_line foreign_keys key_text numbers params_file
             pem_blocks strategy_file system_text tuning_file)
  add_executable(fuzz_${name} ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_harness fuzz_csidh fuzz_bsidh)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()

foreach(name open_source check_output_file is_same_output write_private_file write_public_file
             session_begin)
  target_link_options(fuzz_command_line PRIVATE LINKER:--wrap=${name})
endforeach()

set(sysfs_reader ${PROJECT_SOURCE_DIR}/platform/linux/sysfs/cpu_list_read.c)
set_source_files_properties(${sysfs_reader} PROPERTIES
  COMPILE_DEFINITIONS cpu_list_read=cpu_list_read_sysfs)
target_sources(fuzz_system_text PRIVATE ${sysfs_reader})
target_link_libraries(fuzz_system_text PRIVATE isomt_internals)
target_link_options(fuzz_system_text PRIVATE LINKER:--wrap=fopen,--wrap=openat)
