smartest_layer(report USES validate PRIVATE nlohmann_json::nlohmann_json)
