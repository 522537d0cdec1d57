#!/bin/bash
# LTO drops a vector table that lacks `used`. The link is told to keep it, and LTO stays on.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap lost_vectors 'ALLOW;lto'
assert_breaks_with -flto
tune_and_run
assert_output 'vectors is lost from section .isr_vector'
assert_has_flag workload.c -flto
