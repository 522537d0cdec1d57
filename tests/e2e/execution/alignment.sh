#!/bin/bash
# A variable whose address is written to a register keeps the alignment that may matter.
# shellcheck source=tests/e2e/execution.bash
. "$(dirname "$0")/../execution.bash"

for processor in $(list_processors checks/dma_buffer); do
  build_baseline checks/dma_buffer "$processor"
  compare_candidate -DPADDING=2
  assert_result '.kind == "alignment" and .symbols[0] == "buffer"'
  assert_output 'buffer is no longer aligned to a word, and main writes its address'
  compare_candidate -DPADDING=4
  assert_result '.mismatch == "" and .code_bytes_run > 0'
done

for flag in -DSIZE=15 -DCPU_ONLY -DBYTE_TRANSFER -DUNALIGNED_NEIGHBOUR; do
  build_baseline checks/dma_buffer cortex-m3 "$flag"
  compare_candidate "$flag" -DPADDING=1
  assert_result '.mismatch == "" and .code_bytes_run > 0'
done
