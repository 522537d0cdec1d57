#!/bin/bash
# An edit of the linker script alone spoils the cached links, and no cached compile.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap plain 'ALLOW;gc-sections'
tune_and_run
before=$(query_report b app '.baseline.flash')
saved=$(query_report b app '.baseline.flash - .tuned.flash')
cold=$(query_report b app .compiles)

sed -i 's/KEEP(\*(.isr_vector))/& . += 256;/' src/board/board.ld.in
tune_and_run
assert_report b app ".baseline.flash == $before + 256 and .baseline.flash - .tuned.flash == $saved"
assert_report b app ".compiles < $cold / 2"
