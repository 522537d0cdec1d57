#!/bin/bash
# -fdata-sections moves variables out of the range that start-up copies. Section GC stays on.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap data_sections 'ALLOW;gc-sections'
assert_breaks_with -fdata-sections
tune_and_run
assert_output 'Refused:.*baud_rate'
assert_lacks_flag main.c -fdata-sections
assert_report b app 'any(.link_flags[]; contains("--gc-sections"))'
