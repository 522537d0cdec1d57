#!/bin/bash
# POST_BUILD, which flashes the board and signs the image, never runs on a candidate.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap post_build 'ALLOW;gc-sections;TEST;app'
build b
cp b/post_build/app signed
build b smartest-app
assert_report b app '.tuned.flash < .baseline.flash and .test_runs > 0'
cmp signed b/post_build/app
build b smartest-verify
[ "$(wc -l <b/board.log)" = 1 ] || fail "the board was flashed again"
