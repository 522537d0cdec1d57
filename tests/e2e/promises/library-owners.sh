#!/bin/bash
# A library with its own call is tuned first, and its user builds on that.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

optimize ledger BUDGET 6
add 'smartest_optimize(sums BUDGET 12 TEST ledger)'
configure tree
build tree smartest
assert_report tree sums '.tuned.flash < .baseline.flash and .links > 0'
assert_report tree ledger '.files[] | select(.name == "sums.c") | .remark | test("Tuned with .sums.")'
if get_tuned_flags sums.c; then fail "sums.c has two owners"; fi
assert_rebuilds_without_smartest tree
build tree smartest-verify
[ "$(grep -c "hash is the recorded one" log)" = 2 ]
