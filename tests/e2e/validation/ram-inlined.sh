#!/bin/bash
# LTO inlines a RAM function into flash. It must stay in RAM, and LTO stay on.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap ram_inlined 'ALLOW;lto'
assert_breaks_with -flto
tune_and_run
assert_output 'erase_page'
assert_has_flag workload.c -flto
