#!/bin/bash
# The committed files work with CMake 3.21, whose directory SMARTEST_TEST_OLD_CMAKE names.
[ -n "${SMARTEST_TEST_OLD_CMAKE:-}" ] || exit 77
. "$(dirname "$0")/lockfile.bash"

echo 'unsigned unused(unsigned n) { return n * n / 7; }' >>src/work.c
tune_bare -DSMARTEST_ALLOW=lto
build b
PATH="$SMARTEST_PREFIX/bin:$SMARTEST_TEST_OLD_CMAKE:${PATH#*:}"
run cmake -S src -B installed --toolchain "$PWD"/src/smartest/*/toolchain.cmake
build installed
cmp b/bare installed/bare
reproduces b bare
echo 'int added;' >>src/work.c
without_smartest assert_fails "uses lto.*work.c" cmake --build fresh
