isomt_lane_backend(ifma "${for_x86_64}" -mavx512f -mavx512vl -mavx512ifma)
