#!/bin/bash
# Paths are compared by component, whatever characters their directories' names contain.
# shellcheck disable=SC2016 # The dollar signs are for CMake.
. "$(dirname "$0")/lockfile.bash"

mkdir -p 'label=linux/a[1]/c++'
mv src 'label=linux/a[1]/c++/'
work="$work/label=linux/a[1]/c++" top=$work
trap 'rm -rf "$top"' EXIT
cd "$work"
mkdir -p 'src/b[2]' src/port/minsizerel src/other
echo 'int two(int n) { return n * n / 7; }' | tee 'src/b[2]/two.c' | sed s/two/three/ >src/port/minsizerel/port.c
echo 'int delay(int n) { return n / 9; }' >src/other/delay.c
sed -i 's|smartest_optimize(bare|& EXCLUDE_SOURCES ${PROJECT_SOURCE_DIR}/other/*.c|; s/^file(GLOB.*/set(sources start.c work.c)/' src/CMakeLists.txt
add 'target_sources(bare PRIVATE b[2]/two.c other/delay.c port/$<LOWER_CASE:$<CONFIG>>/port.c)'
tune_bare -DSMARTEST_ALLOW=lto -DCMAKE_C_FLAGS="-I$work/src/other"
if grep -rF label=linux src/smartest; then fail "an absolute path was written"; fi

run release fresh
without_smartest build fresh
compiles fresh 'two.c.?' -flto
compiles fresh 'port.c.?' -flto
compiles_without fresh 'delay.c.?' -flto
echo 'int added;' >>'src/b[2]/two.c'
without_smartest assert_fails 'uses lto.*b\[2\]/two.c' cmake --build fresh
