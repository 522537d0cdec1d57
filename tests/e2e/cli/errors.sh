#!/bin/bash
# Mistakes on the command line name their cause and the nearest name.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

configure tree
run smartest tune --help
assert_output "Example: smartest tune -B"
assert_fails "Did you mean 'tune'" smartest tuen
assert_fails "Did you mean '--budget'" smartest tune -B tree --budgt 5
assert_fails "not a CMake build tree" smartest tune -B src --target ledger
assert_fails "name the target" smartest tune -B tree

wrong() { assert_fails "$1" smartest tune -B tree --target ledger "${@:2}"; }
wrong "Did you mean 'ledger'" --target legder
wrong "Did you mean 'sums'" --exclude-targets sum
wrong "Did you mean 'memetic'" --strategy memtic
wrong "Did you mean 'gc-sections'" --allow gc-section
wrong "BUDGET is '1.5', but must be a whole number" --budget 1.5
wrong "BUDGET is '0'" --budget 0
wrong "needs MEASURE" --max-slowdown 5%
wrong "needs a TEST" --scope Function
wrong "name of one directory" --variant ../up
wrong "comma is ambiguous" --max-flash 1,5K
wrong "does not take 'KiX'" --max-flash 64 KiX
wrong "FORBID is 'fno-inline'" --forbid fno-inline
wrong "ALLOW needs a value" --allow ""
wrong "needs MEASURE" --max-flash 1.5 MiB --max-ram=64 K --allow LTO,layout --max-slowdown 5 %
[ ! -e src/smartest ]
