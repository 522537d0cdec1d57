# A thermostat for a Cortex-M3 that is set over Modbus. Configure it with
# gcc.cmake or clang.cmake as the toolchain file. It runs on QEMU's LM3S6965
# board, and exits with the verdict of its test.
cmake_minimum_required(VERSION 4.4)
project(Thermostat LANGUAGES C)

add_compile_options(-ffreestanding -Wall -Wextra)

add_library(control STATIC format.c modbus.c thermostat.c)
add_executable(firmware board.c main.c startup.c)
target_link_libraries(firmware PRIVATE control)

set(SCRIPT "${PROJECT_SOURCE_DIR}/lm3s6965.ld")
target_link_options(firmware PRIVATE -nostdlib "-T${SCRIPT}")
set_property(TARGET firmware PROPERTY SUFFIX .elf)
set_property(TARGET firmware PROPERTY LINK_DEPENDS "${SCRIPT}")

find_package(Smartest REQUIRED)
smartest_optimize(firmware TEST firmware TEST_TIMEOUT 20 MAX_FLASH 4096)
