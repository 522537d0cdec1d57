#!/bin/bash
# Under LTO, KEEP_FLAGS with a budget of one keeps a tuning across an edit without a search.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

optimize ledger BUDGET 16 ALLOW lto gc-sections
configure tree
tune tree
assert_report tree ledger '.tuned.flash < .recipe.sizes.flash'
tuned=$(query_report tree ledger .tuned.flash)
echo '/* An edit. */' >>src/sums.c
tune tree --keep-flags on --budget 1
assert_report tree ledger ".tuned.flash <= $tuned and .links < 20"
assert_rebuilds_without_smartest tree
