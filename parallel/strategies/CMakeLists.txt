isomt_layer(isomt_strategies cost_model.c degree_plan.c kernel_costs.c poly_cost.c strategy.c)
target_link_libraries(isomt_strategies PUBLIC isomt_recipe PRIVATE m)
