#!/bin/bash
# A few programs of the Csmith check, on each of its platforms. docs/benchmarks.md has the full run.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"

run /usr/bin/python3 -B "$repo/tests/bench/csmith.py" --prefix "$SMARTEST_PREFIX" --programs 2
for platform in {host,arm,cortex-m0,aarch64,rv32e}/{gcc,clang-19}; do
  scopes='0 \| [0-2]'
  [[ $platform != */gcc ]] || scopes='[12] \| 0'
  assert_output "\| $platform \| [1-9][0-9]* of [0-9]+ \| 2 \| [1-4] \| $scopes \| 0 \| [0-9] \| 0 \|"
done
