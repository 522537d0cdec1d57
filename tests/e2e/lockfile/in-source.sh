#!/bin/bash
# In an in-source build, no work file lands in the directory that is committed.
. "$(dirname "$0")/lockfile.bash"

configure src -DSMARTEST_BUDGET=3
build src smartest-bare
run smartest report -B src
assert_output 'bytes of flash saved'
build src
build src smartest-verify
if grep -rlF "$work" src/smartest; then fail "work files are among the tunings"; fi
[ "$(find src/smartest -mindepth 1 -maxdepth 1 | wc -l)" = 2 ]
