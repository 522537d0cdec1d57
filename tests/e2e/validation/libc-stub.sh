#!/bin/bash
# LTO drops the _sbrk that only the C library calls.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap libc_stub 'ALLOW;lto'
assert_breaks_with -flto
tune_and_run
assert_output '_sbrk'
assert_has_flag workload.c -flto
