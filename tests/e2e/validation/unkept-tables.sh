#!/bin/bash
# Section GC drops a header and a list of drivers, and another flag reverses the list.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap unkept_tables 'ALLOW;gc-sections'
assert_breaks_with -Wl,--gc-sections
assert_breaks_with -fno-toplevel-reorder
tune_and_run
assert_output 'Refused:.*--gc-sections: .* is lost from section .(header|drivers)'
