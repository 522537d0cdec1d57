#!/bin/bash
# A project that has LTO on is searched on its linked images.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

optimize ledger BUDGET 8
configure tree -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
build tree smartest
assert_report tree ledger '.tuned.flash < .baseline.flash and .links >= 8'
build tree smartest-verify
assert_output "hash is the recorded one"
assert_fails "library of LTO bitcode" smartest tune -B tree --target sums
