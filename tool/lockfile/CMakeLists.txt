smartest_layer(lockfile USES config)
