#!/bin/bash
# A project that does not call smartest_optimize() gets LTO although git does not track its sources.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

run git init src
configure tree
tune tree --allow lto --budget 1
grep -q '^input ? sums.c' src/smartest/*/ledger.result || fail "sums.c is not a private input"
get_tuned_flags sums.c | grep -q -- -flto || fail "sums.c has: $(get_tuned_flags sums.c)"
assert_report tree ledger '.refusals == [] and .tuned.flash <= .recipe.sizes.flash'
