#!/bin/bash
# Flags reach the sources of a file set, and give way to the set's own.
. "$(dirname "$0")/lockfile.bash"
cmake --help-property SOURCE_SETS >/dev/null 2>&1 || exit 77

sed -i 's/add_executable(bare .*/add_executable(bare start.c)/' src/CMakeLists.txt
add 'target_sources(bare PRIVATE FILE_SET core TYPE SOURCES FILES work.c)'
tune_bare -DSMARTEST_SEED=1
give work.c -fweb
run cmake b -DSMARTEST_MODE=require
compiles b work.c -fweb

add 'set_property(FILE_SET core TARGET bare PROPERTY COMPILE_OPTIONS -O1)'
assert_fails "work.c \(-O1\)" cmake b
