#!/bin/bash
# A sound function-scope tuning whose directives have no format number still verifies.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"

mkdir src
echo 'int next(void); int sum(int* p, int n) { if (!p) return 0; while (n--) *p += next(); return *p; }' >src/sum.c
printf '%s\n' 'cmake_minimum_required(VERSION 4.4)' 'project(Stored C)' 'add_library(sum sum.c)' \
  'find_package(Smartest REQUIRED)' 'smartest_optimize(sum BUDGET 1)' >src/CMakeLists.txt
configure tree --toolchain "$repo/tests/projects/toolchains/cortex-m3-gcc.cmake"
build tree smartest
sed -i 's/"sum.c" ".*"/"sum.c" "-DSMARTEST_FUNCTION_sum=no-gcse"/' src/smartest/*/sum.cmake
sed -i 's/smartest_overridden ""/smartest_overridden "-Os"/' src/smartest/*/sum.cmake
cp "$SMARTEST_PREFIX/share/smartest/cmake/launch.sh" src/smartest
echo '// This edit keeps the image hash of the tuning from being compared.' >>src/sum.c
build tree smartest-verify
assert_output "Verified sum"

# The current format gives other code here, so the verification did depend on the stored one.
run sh src/smartest/launch.sh arm-none-eabi-gcc -mcpu=cortex-m3 -Os \
  -DSMARTEST_FUNCTION_sum=no-gcse -DSMARTEST_DIRECTIVES_V2 -o current.o -c src/sum.c
run sh src/smartest/launch.sh arm-none-eabi-gcc -mcpu=cortex-m3 -Os \
  -DSMARTEST_FUNCTION_sum=no-gcse -o first.o -c src/sum.c
if cmp -s current.o first.o; then fail "both formats give the same code"; fi
