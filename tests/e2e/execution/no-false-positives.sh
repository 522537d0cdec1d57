#!/bin/bash
# Behaviour that the baseline does not reproduce, such as its addresses, is not a mismatch.
# shellcheck source=tests/e2e/execution.bash
. "$(dirname "$0")/../execution.bash"

for source in "$programs"/correct/*.c; do
  name=correct/$(basename "$source" .c)
  for processor in $(list_processors "$name"); do
    build_baseline "$name" "$processor"
    for flags in -O0 '-O2 -flto' '-fno-toplevel-reorder -ffunction-sections -Wl,--gc-sections'; do
      # shellcheck disable=SC2086
      compare_candidate $flags
      assert_result '.mismatch + .unsupported_reason == "" and .code_bytes_run > 0'
    done
  done
done

# A wrong value is still seen among those that cannot be compared.
build_baseline correct/pointers cortex-m3
compare_candidate -DFAULT
assert_output 'main writes a different value to a register than the baseline'
