#!/bin/bash
# A scenario ends where the baseline overruns a variable. An overrun in the candidate alone counts.
# shellcheck source=tests/e2e/execution.bash
. "$(dirname "$0")/../execution.bash"

for processor in $(list_processors checks/overrun); do
  for method in -DUSE_LOOP -DUSE_MEMSET -DUSE_INDEX; do
    build_baseline checks/overrun "$processor" "$method" -fno-toplevel-reorder
    compare_candidate "$method" -fno-toplevel-reorder -DSWAPPED
    assert_result '.mismatch == "" and (.limit | test("overruns packet in the baseline"))'
    compare_candidate "$method" -fno-toplevel-reorder -DFAULT
    assert_result '.kind == "access"'
  done
done

for processor in $(list_processors correct/adjacent_arrays); do
  build_baseline correct/adjacent_arrays "$processor" -fno-toplevel-reorder
  compare_candidate
  assert_result '.mismatch + .limit == ""'
done
