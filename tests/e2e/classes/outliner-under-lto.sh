#!/bin/bash
# Clang's -Oz does not run the outliner on RISC-V under LTO, though the image would be smaller.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"

mkdir src
{
  echo 'volatile int a, b, c;'
  # -Os rotates these loops, which -Oz does not; the identical tails could be outlined.
  for n in 1 2 3 4 5 6; do
    echo "__attribute__((used, noinline)) void f$n(void) { while (a + b * c != $n) b = $n;"
    echo '  b = a | 2; c = b + 3; a = c ^ 5; b = a << 3; c = b; }'
  done
  echo 'void _start(void) { f1(); for (;;) {} }'
} >src/main.c
printf '%s\n' 'cmake_minimum_required(VERSION 4.4)' 'project(Outlined C)' \
  'add_executable(app main.c)' 'target_link_options(app PRIVATE -nostdlib -fuse-ld=lld)' \
  'find_package(Smartest REQUIRED)' 'smartest_optimize(app BUDGET 12 FORBID -mllvm*)' >src/CMakeLists.txt
configure tree -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
  -DCMAKE_C_COMPILER=clang-22 -DCMAKE_C_FLAGS="--target=riscv32-unknown-elf -march=rv32imac -flto"
build tree smartest
grep -q -- '-Oz -mno-outline' src/smartest/*/app.cmake
build tree
nm tree/app >symbols
if grep OUTLINED symbols; then fail "the outliner ran"; fi

sed -i '/smartest_link_flags/s/-mno-outline//' src/smartest/*/app.cmake
assert_fails "outliner.*tune again" cmake --build tree --target smartest-verify
