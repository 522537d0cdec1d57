#!/bin/bash
# A state machine keeps its tail calls. The link is gold's, which keeps no relocations under GC.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

ulimit -c 0 -s 8192
host_trap tail_calls '' '-DLINK_OPTIONS=-fuse-ld=gold;-Wl,--gc-sections'
assert_breaks_with -fno-optimize-sibling-calls
tune_and_run
assert_output 'a tail call in in_(word|gap) that may recur is no longer a jump'
assert_lacks_flag scanner.c -fno-optimize-sibling-calls
