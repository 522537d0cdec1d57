#!/bin/bash
# A program for AArch64 Linux shrinks, keeps its frame records, and runs.
# shellcheck source=tests/e2e/classes/classes.bash
. "$(dirname "$0")/classes.bash"

cp -r "$repo/examples/host-tool/." src
board=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
configure b -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DSMARTEST_BUDGET=8 \
  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CROSSCOMPILING_EMULATOR="$(IFS=';' && echo "${board[*]}")"
build b smartest-squeeze
assert_report b squeeze '.tuned.flash < .baseline.flash and .test_runs > 0'
assert_report b squeeze 'all(.files[].flags[]; . != "-fomit-frame-pointer")'
build b
"${board[@]}" b/squeeze --pack <src/lz.c >packed
"${board[@]}" b/squeeze --unpack <packed | cmp - src/lz.c
