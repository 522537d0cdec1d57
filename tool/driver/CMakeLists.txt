smartest_layer(driver USES optimize lockfile report
               PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(smartest_tuner main.cpp)
set_target_properties(smartest_tuner PROPERTIES OUTPUT_NAME smartest)
target_link_libraries(smartest_tuner PRIVATE smartest_driver)
install(TARGETS smartest_tuner DESTINATION bin)
