smartest_layer(validate USES config source PRIVATE nlohmann_json::nlohmann_json)
