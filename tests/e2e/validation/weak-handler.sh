#!/bin/bash
# Under LTO a weak default takes the place of the real interrupt handler.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap weak_handler 'ALLOW;lto'
assert_breaks_with -flto
tune_and_run
assert_output 'a weak default .* SVC_Handler'
assert_has_flag workload.c -flto
