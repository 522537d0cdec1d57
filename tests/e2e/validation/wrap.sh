#!/bin/bash
# Under LTO, calls go past the wrapper of --wrap.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap wrap 'ALLOW;lto'
assert_breaks_with -flto
tune_and_run
assert_output 'no longer calls __wrap_read_sensor'
assert_has_flag workload.c -flto
