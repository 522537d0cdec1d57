#!/bin/bash
# A shared library's TEST loads the candidate, not the untuned library on its rpath.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

export LOADED=$PWD/loaded
host_trap shared_library 'ALLOW;lto;gc-sections;TEST;check'
build b
exports=$(nm -D --defined-only -j b/shared_library/libapp.so)
build b smartest-app
assert_report b app '.tuned.flash < .baseline.flash'
[ "$(wc -l <loaded)" -ge 2 ] || fail "TEST did not run on a candidate"
if grep -Fx "$PWD/b/shared_library/libapp.so" loaded; then fail "TEST loaded the untuned library"; fi

run_program check
[ "$(nm -D --defined-only -j b/shared_library/libapp.so)" = "$exports" ] || fail "exports changed"
