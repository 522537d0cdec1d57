#!/bin/bash
# An interrupt handler may grow by 10% or 20 instructions, whichever is more.
# shellcheck source=tests/e2e/execution.bash
. "$(dirname "$0")/../execution.bash"

passes='.mismatch + .unsupported_reason == ""'
is_slow='.kind == "handler-latency" and .symbols[1] == "filter_sample" and .code_bytes_run > 0'
for processor in $(list_processors checks/slow_handler); do
  build_baseline checks/slow_handler "$processor"
  compare_candidate -DEXTRA=20
  assert_result "$passes"
  compare_candidate -DEXTRA=21
  assert_result "$is_slow"
  assert_result '.mismatch | [scan("[0-9]+") | tonumber] | .[0] - .[1] == 21'
  assert_result '.mismatch | test("^the interrupt handler (device|trap)_handler executes")'
done

build_baseline checks/slow_handler cortex-m3 -DWORK=500
compare_candidate -DWORK=500 -DEXTRA=50
assert_result "$passes"
compare_candidate -DWORK=500 -DEXTRA=60
assert_result "$is_slow"

for processor in $(list_processors checks/waiting_handlers); do
  build_baseline checks/slow_handler "$processor" -DENABLED_LATE
  compare_candidate -DENABLED_LATE -DEXTRA=21
  assert_result "$is_slow"
  build_baseline checks/waiting_handlers "$processor"
  compare_candidate -DEXTRA
  assert_result "$passes"
done
