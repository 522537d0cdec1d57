#!/bin/bash
# The generated files give the image that was reported, and smartest-verify notices when not.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

optimize ledger BUDGET 8 TEST ledger
configure tree
assert_fails "no tuning" cmake --build tree --target smartest-verify
build tree smartest-ledger
assert_report tree ledger '.tuned.flash < .baseline.flash'
assert_rebuilds_without_smartest tree
[ "$(size fresh/ledger | awk 'END { print $1 + $2 }')" = "$(query_report tree ledger .tuned.flash)" ]
build tree smartest-verify
assert_output "hash is the recorded one"

sed -i '/"parse.c"/s/")$/ -O1")/' src/smartest/*/ledger.cmake
assert_fails "not the recorded" cmake --build tree --target smartest-verify

sed -i '/"parse.c"/s/ -O1")$/")/' src/smartest/*/ledger.cmake
sed -i 's/balanced/in balance/' src/main.c
build tree smartest-verify
assert_output "inputs have changed"
