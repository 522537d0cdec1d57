#!/bin/bash
# The solver gets smaller, and the instructions that it runs stay within MAX_SLOWDOWN.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"

copy_project examples/max-slowdown
configure tree -DSMARTEST_BUDGET=8
build tree smartest
assert_report tree sudoku '.tuned.flash < .baseline.flash and .measured.tuned <= .measured.baseline * 1.02'
grep -q "Size against speed" tree/smartest/sudoku/report.html

build tree
puzzle=$(cat src/puzzle.txt)
assert_report tree sudoku "(.measured.tuned / $(src/count-instructions tree/sudoku "$puzzle") - 1 | fabs) < 0.001"
