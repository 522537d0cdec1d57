#!/bin/bash
# SCOPE passes rebuilds with only Clang's own tools, and GCC falls back to file scope.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

optimize ledger BUDGET 30 SCOPE passes TEST ledger
configure tree -DCMAKE_C_COMPILER=clang-19
build tree smartest
grep -q DSMARTEST_PASSES= src/smartest/*/ledger.cmake
assert_rebuilds_without_smartest tree
build tree smartest-verify
assert_output "hash is the recorded one"

configure gnu -DCMAKE_C_COMPILER=gcc
tune gnu --budget 4
assert_output "tuned in file scope"
