# A separate program: Unicorn is under the GPL, and its crashes must not end the tuner.
find_library(UNICORN_LIBRARY unicorn REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(smartest_emulator ${sources})
target_link_libraries(smartest_emulator PRIVATE smartest_binary nlohmann_json::nlohmann_json
                                                "${UNICORN_LIBRARY}")
# It shares the result's headers with its client, and nothing else.
target_include_directories(
  smartest_emulator PRIVATE $<TARGET_PROPERTY:smartest_validate,INTERFACE_INCLUDE_DIRECTORIES>)
# Its hooks run for every emulated instruction, so even a debug build is optimised.
target_compile_options(smartest_emulator PRIVATE -O2)
set_target_properties(
  smartest_emulator
  PROPERTIES OUTPUT_NAME smartest-emulator
             RUNTIME_OUTPUT_DIRECTORY "${SMARTEST_HELPER_DIR}")
install(TARGETS smartest_emulator DESTINATION libexec/smartest)
