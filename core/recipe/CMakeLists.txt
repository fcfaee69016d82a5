isomt_layer(isomt_recipe key_count.c piece.c program.c shape.c)
target_link_libraries(isomt_recipe PUBLIC m)
