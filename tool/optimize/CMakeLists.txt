smartest_layer(optimize USES search validate)
