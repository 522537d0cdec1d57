#!/bin/bash
# STM32CubeMX's shape: the toolchain file appends to the flags, so a fresh tree repeats them.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

write CMakeLists.txt <<'END'
add_executable(app ${WORKLOAD} ../board/main.c)
target_link_options(app PRIVATE -Wl,-e,run_workload)
END
cat >src/cube.cmake <<'END'
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS "${CMAKE_C_FLAGS} -mcpu=cortex-m3 -ffunction-sections")
set(CMAKE_EXE_LINKER_FLAGS "${CMAKE_EXE_LINKER_FLAGS} -nostartfiles -Wl,--gc-sections")
END
host_trap shape 'EMULATE;off' --toolchain "$PWD/src/cube.cmake"
build b smartest-app
run cmake -S src -B release --toolchain "$PWD"/src/smartest/*/toolchain.cmake -DTRAP=shape \
  '-DTUNING=EMULATE;off'
build release smartest-verify
assert_output 'hash is the recorded one'
