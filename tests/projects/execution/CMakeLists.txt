# Firmware with no TEST, whose tick counter lacks `volatile`. It works until LTO inlines now().
# TUNING holds keywords of smartest_optimize.
cmake_minimum_required(VERSION 3.25)
project(Blinker LANGUAGES C)
find_package(Smartest REQUIRED)

add_executable(app board.c blinker/main.c blinker/ticks.c)
target_include_directories(app PRIVATE .)
target_compile_options(app PRIVATE -ffreestanding)
target_link_options(app PRIVATE -nostdlib "-T${PROJECT_SOURCE_DIR}/board.ld")
target_link_libraries(app PRIVATE gcc)
smartest_optimize(app ${TUNING})
