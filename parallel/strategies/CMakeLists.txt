isomt_layer(isomt_strategies
  action_cost.c bound_search.c cost_model.c degree_plan.c hidden_batch.c kernel_costs.c per_curve.c poly_cost.c rounds.c step_order.c
  strategy.c)
target_link_libraries(isomt_strategies PUBLIC isomt_recipe PRIVATE m)
