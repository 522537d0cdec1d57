#!/bin/bash
# smartest-verify rejects stored options that are known to miscompile, and tuning again removes them.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"

mkdir src
echo 'int scale(int); int run(int a) { return scale(a) + scale(a + 1); }' >src/run.c
cat >src/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.4)
project(Stored C)
add_library(stored STATIC run.c)
find_package(Smartest REQUIRED)
smartest_optimize(stored BUDGET 2 SCOPE function)
END

# rejects <stored flag> <reason> <compiler> <machine flags>
rejects() {
  rm -rf tree src/smartest
  configure tree -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
    -DCMAKE_C_COMPILER="$3" -DCMAKE_C_FLAGS="$4"
  build tree smartest
  sed -i "s/\"run.c\" \".*\"/\"run.c\" \"$1\"/" src/smartest/*/stored.cmake
  cp "$SMARTEST_PREFIX/share/smartest/cmake/launch.sh" src/smartest
  assert_fails "can miscompile run.c: .*$2.*tune again" cmake --build tree --target smartest-verify
  build tree smartest
  build tree smartest-verify
}

rejects -DSMARTEST_FUNCTION_run=no-gcse -fipa-ra arm-none-eabi-gcc -mcpu=cortex-m0
rejects -msave-restore RV32E clang-19 "--target=riscv32-unknown-elf -march=rv32ec -mabi=ilp32e"
rejects -Oz outliner clang-22 "--target=riscv32-unknown-elf -march=rv32imac"
