#!/bin/bash
# What each mode does when the project has moved on since it was tuned.
. "$(dirname "$0")/../rebuild.sh"

copy_project tests/projects/bare
configure b -DSMARTEST_BUDGET=5
tuned b bare
has_flags() { grep -q '^source' "$1"/smartest/applied-*.txt; }

configure b -DSMARTEST_MODE=OFF
if has_flags b; then fail "flags in mode off"; fi
configure b -DSMARTEST_MODE=require -DCMAKE_PROJECT_INCLUDE="$work/src/smartest/flags.cmake"
[ "$(grep -c 'got flags' log)" = 1 ]
assert_fails "for the configuration 'MinSizeRel'.*require" cmake b -DCMAKE_BUILD_TYPE=Release

tuning=$(echo src/smartest/*/bare.cmake)
sed -i 's/compiler_version ".*"/compiler_version "1.0"/' "$tuning"
configure b -DSMARTEST_MODE=auto
assert_output "Warning.* for the compiler GNU 1.0"
if has_flags b; then fail "another compiler's flags"; fi
build b smartest

mv src/work.c src/moved.c
assert_fails "gone in bare.*work.c.* new in bare.*moved.c" cmake b -DSMARTEST_MODE=require
configure b -DSMARTEST_MODE=auto
assert_output "Warning.* gone in bare"
build b smartest

# As a checkout on Windows and an editor there leave the files.
sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' "$tuning" src/smartest/flags.cmake
configure b -DSMARTEST_MODE=require
build b smartest-verify
sed -i 's/smartest_format 2/smartest_format 99/' "$tuning"
assert_fails "newer Smartest" cmake b
