#!/bin/bash
# A C++ exception passes through a C frame, which must keep its unwind table.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

host_trap exception 'ALLOW;no-unwind-tables'
assert_breaks_with -fno-asynchronous-unwind-tables
tune_and_run
assert_output 'may no longer unwind through the C function visit'
assert_lacks_flag visit.c -fno-asynchronous-unwind-tables
assert_has_flag workload.c -fno-asynchronous-unwind-tables
