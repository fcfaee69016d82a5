target_sources(isomt_apps PRIVATE degree_operations.c exchange.c experiments.c field_bench.c)
target_sources(csidh_mt PRIVATE csidh_operations.c)
target_sources(bsidh_mt PRIVATE bsidh_operations.c)
