#!/bin/bash
# An unedited project is tuned, listed and verified, and only its output directory appears.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

cp -r src original
configure tree
run smartest flags -B tree --target ledger --forbid '-fno-tree-*' --cache-dir cache
assert_output "safe +-fno-gcse"
assert_output "-fno-tree-fre: FORBID"
assert_output "-ffast-math: needs ALLOW fast-math"

tune tree --test 'ledger "1:6.75;"' --scope FILE
assert_report tree ledger '.tuned.flash < .baseline.flash and .test_runs >= 3'
[ "$(diff -r original src)" = "Only in src: smartest" ]
[ ! -e tree/ledger ]

configure tree -DCMAKE_PROJECT_INCLUDE="$PWD/src/smartest/flags.cmake"
assert_rebuilds_without_smartest tree
run smartest verify -B tree --target ledger --max-flash 64k
assert_fails "bytes over MAX_FLASH" smartest verify -B tree --target ledger --max-flash 0x100
