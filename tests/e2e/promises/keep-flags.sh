#!/bin/bash
# With KEEP_FLAGS, tuning again changes a file's flags only for smaller ones.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

configure tree
tune tree --budget 12
before=$(query_report tree ledger .tuned.flash)
tune tree --budget 1 --seed 2 --keep-flags on
assert_report tree ledger ".tuned.flash <= $before"
tune tree --budget 1 --seed 2
assert_report tree ledger ".tuned.flash > $before"
