#!/bin/bash
# A tuning is applied to its own board only, and another board's is never replaced.
. "$(dirname "$0")/../rebuild.sh"

copy_project tests/projects/bare
board() {
  configure "$1" --toolchain "$repo/tests/projects/toolchains/cortex-m3-gcc.cmake" \
    -DSMARTEST_BUDGET=5 "${@:2}"
}
board a
build a smartest
cp -r src/smartest first

board a -DLAYOUT=b
assert_output "Warning.* not applied: .*linker script"
board a -DLAYOUT=a -DCMAKE_C_FLAGS="-mcpu=cortex-m4 -mthumb"
assert_output "Warning.* not applied: .*-mcpu=cortex-m4"
board b -DBOARD=b
assert_output 'Warning.* not applied: .*BOARD=b.* SMARTEST_VARIANT'
assert_fails "another board.*SMARTEST_VARIANT" cmake --build b --target smartest
diff -r first src/smartest

board b -DSMARTEST_VARIANT=rev-b
build b smartest
build b
assert_output "got flags from rev-b"
board b -DSMARTEST_VARIANT=
assert_output "got flags from rev-b"
board b -DBOARD=a
assert_output "got flags from cortex-m3-gcc-minsizerel"

without_smartest run cmake -S src -B fresh --toolchain "$work/src/smartest/rev-b/toolchain.cmake"
assert_output "got flags from rev-b"
