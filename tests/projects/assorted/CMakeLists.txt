# The ways in which sources reach a target. The tests move sdk/ out of the tree.
cmake_minimum_required(VERSION 3.16)
project(Assorted C ASM)
find_package(Smartest REQUIRED)

set(SDK_ROOT "$ENV{SDK_ROOT}" CACHE PATH "Where the SDK is")
add_subdirectory("${SDK_ROOT}" sdk)
add_subdirectory(core)

add_executable(generator generator.c)
add_custom_command(OUTPUT generated.c COMMAND generator > generated.c COMMENT "Generating a source")
add_library(objects OBJECT objects.c)

add_executable(app main.c common.c generated.c answer.S $<TARGET_OBJECTS:objects>)
target_link_libraries(app PRIVATE assorted::core sdk)
target_compile_definitions(app PRIVATE GREETING="it's $5")
add_subdirectory(extra)
add_custom_command(TARGET app POST_BUILD COMMAND touch flashed COMMENT "Flashing")

add_executable(second second.c common.c)
target_link_libraries(second PRIVATE core)

smartest_optimize(app BUDGET 6 TEST app)
