isomt_layer(isomt_recipe piece.c program.c shape.c)
target_link_libraries(isomt_recipe PRIVATE m)
