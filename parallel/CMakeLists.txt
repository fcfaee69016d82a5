add_subdirectory(strategies)

isomt_layer(isomt_parallel
  basis_check.c bsidh.c csidh.c csidh_action.c csidh_many.c csidh_planner.c curve_check.c degree_probe.c engine.c
  graph_run.c probes.c thread_choice.c tuning.c walk_graph.c walk_label.c single_isogeny.c single_step.c step_choice.c
  walk_cost.c walk_plan.c walk_run.c)
target_link_libraries(isomt_parallel PUBLIC isomt_core isomt_scheduler isomt_strategies)
