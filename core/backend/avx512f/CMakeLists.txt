if(NOT adx IN_LIST ISOMT_BACKENDS)
  message(FATAL_ERROR "The back end avx512f needs adx, for the widest primes")
endif()
isomt_lane_backend(avx512f "${for_x86_64}" -mavx512f)
