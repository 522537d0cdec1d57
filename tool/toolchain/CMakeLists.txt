smartest_layer(toolchain USES support)
