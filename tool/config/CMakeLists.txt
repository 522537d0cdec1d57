smartest_layer(config USES source)
