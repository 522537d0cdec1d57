smartest_layer(project USES toolchain PRIVATE nlohmann_json::nlohmann_json)
