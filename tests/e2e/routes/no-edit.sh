#!/bin/bash
# A project that has never heard of Smartest.
. "$(dirname "$0")/../rebuild.sh"

copy_project tests/projects/bare
configure b -DSMARTEST_ROUTE=none
run smartest tune -B b --target bare --budget 5
assert_report b bare '.tuned.flash < .baseline.flash'
configure b -DCMAKE_PROJECT_INCLUDE="$work/src/smartest/flags.cmake"
build b
run smartest verify -B b --target bare
reproduces b bare -DSMARTEST_ROUTE=none
