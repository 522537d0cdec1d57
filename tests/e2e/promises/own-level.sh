#!/bin/bash
# A level on a target's only file is that file's own, and a unity batch honours EXCLUDE_SOURCES.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"

mkdir src
echo 'int main(int c, char** v) { int s = 0; while (c--) s += v[c][0] / 7; return s; }' >src/main.c
echo 'int delay(int n) { return n / 7; }' >src/delay.c
cat >src/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Own C)
add_executable(single main.c)
set_source_files_properties(main.c PROPERTIES COMPILE_OPTIONS -O2)
add_library(batch STATIC delay.c)
set_target_properties(batch PROPERTIES UNITY_BUILD ON)
END
configure b -DCMAKE_BUILD_TYPE=Release
run smartest tune -B b --target single batch --budget 2 --exclude-sources delay.c
assert_report b single '.files[0] | .flags == [] and (.remark | test("level of its own"))'
assert_report b batch '.files[0] | .flags == [] and (.remark | test("holds delay.c"))'
