#!/bin/bash
# Flags for a library are refused if they break another image that links it.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap second_image 'ALLOW;gc-sections'
assert_breaks_with -fdata-sections loader
tune_and_run
assert_output "in 'loader', .*(baud_rate|unused_calibration)"
run_program loader
