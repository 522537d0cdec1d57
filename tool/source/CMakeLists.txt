smartest_layer(source USES build PRIVATE nlohmann_json::nlohmann_json)
