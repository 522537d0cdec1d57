#!/bin/bash
# The generated toolchain chains to the project's, and tuning through it changes nothing.
. "$(dirname "$0")/../rebuild.sh"

copy_project tests/projects/bare
copy_project tests/projects/toolchains kit
export KIT_PATH=$work/kit
configure b --toolchain "$KIT_PATH/cortex-m3-gcc.cmake" -DSMARTEST_BUDGET=5 -DBOARD=c
build b smartest
build b
cp -r src/smartest first
toolchain=$(echo "$work"/src/smartest/*/toolchain.cmake)
if grep mcpu "$toolchain"; then fail "the project's toolchain file was copied"; fi

mv kit moved
assert_fails "SMARTEST_PROJECT_TOOLCHAIN" cmake -S src -B lost --toolchain "$toolchain"
export KIT_PATH=$work/moved
reproduces b bare
assert_fails "needs Smartest" cmake --build fresh --target smartest-verify

run cmake fresh -DSMARTEST_BUDGET=5
build fresh smartest-verify
build fresh smartest
diff -r first src/smartest
