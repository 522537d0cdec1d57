#!/bin/bash
# A target that cannot be tuned does not stop the others.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

echo 'int main(void) { return missing; }' >src/broken.c
add 'add_executable(broken broken.c)'
optimize broken BUDGET 2
add 'smartest_optimize(ledger BUDGET 4)'
configure tree
assert_fails "1 of 2 targets failed.*broken" cmake --build tree --target smartest
assert_report tree ledger '.tuned.flash < .baseline.flash'
