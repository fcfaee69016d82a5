isomt_layer(isomt_recipe piece.c program.c shape.c)
