#!/bin/bash
# With nothing to gain the project's flags stay, and no search ends above them.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

configure tree
tune tree --forbid '*'
assert_report tree ledger '.tuned == .baseline'
[ "$(get_tuned_flags parse.c)" = 'list(APPEND smartest_sources "ledger" "parse.c" "")' ]

for strategy in smartest random; do
  tune tree --strategy $strategy --budget 3 --scope target --forbid '-Wl,*' -fno-plt
  assert_report tree ledger '.tuned.flash <= .baseline.flash and .tuned.ram <= .baseline.ram'
done
