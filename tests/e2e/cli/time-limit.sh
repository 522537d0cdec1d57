#!/bin/bash
# TIME_LIMIT ends a search that would take days, and the result is still validated and written.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

# The level and the allowed classes are tried whatever the time, so the saving does not depend on it.
optimize ledger
configure tree -DCMAKE_BUILD_TYPE=Release
run smartest tune -B tree --target ledger --budget 1000000 --strategy random --time-limit 4s
assert_output "TIME_LIMIT ended the search"
assert_report tree ledger '.tuned.flash < .baseline.flash'
assert_rebuilds_without_smartest tree
