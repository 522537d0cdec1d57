#!/bin/bash
# Only TEST sees undefined behaviour that LTO exposes. One file stays out of LTO, not all.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

host_trap aliasing 'ALLOW;lto;TEST;app'
assert_breaks_with -flto
tune_and_run
assert_output 'Refused:.*-flto for .*(main|clear).c: test: TEST fails'
assert_has_flag workload.c -flto
