#!/bin/bash
# A RAM function gains a helper or a switch table in flash.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap ram_uses_flash ''
assert_breaks_with -fno-inline
assert_breaks_with -Os
tune_and_run
assert_output 'erase_sector runs from RAM and now references .* in flash'
assert_has_flag workload.c -Os
