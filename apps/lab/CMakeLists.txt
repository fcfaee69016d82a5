target_sources(isomt_apps PRIVATE
  bench.c degree_operations.c exchange.c field_bench.c plan.c plan_views.c profile.c provenance.c
  scale.c scale_report.c statistics.c trace.c trial.c tuning_file.c)
target_sources(csidh_mt PRIVATE csidh_operations.c)
target_sources(bsidh_mt PRIVATE bsidh_operations.c)
