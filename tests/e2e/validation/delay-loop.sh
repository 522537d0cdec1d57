#!/bin/bash
# A file with a level of its own is left alone, by LTO too.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap delay_loop 'ALLOW;lto'
assert_breaks_with -Os
tune_and_run
assert_report b app '.files[] | select(.name | endswith("delay.c")) | .flags == [] and .remark != ""'
