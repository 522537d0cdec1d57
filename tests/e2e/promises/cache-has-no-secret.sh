#!/bin/bash
# The cache contains no value of a definition, and a second run still compiles nothing.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

echo 'const char password[] = PASSWORD; int TOKEN(void) { return 1; }' >>src/parse.c
add 'target_compile_definitions(ledger PRIVATE PASSWORD="example-password" TOKEN=example_token)'
configure tree
tune tree --budget 6
if grep -r -e example-password -e example_token cache; then fail "the cache contains a value"; fi
rm -r src/smartest
tune tree --budget 6
assert_report tree ledger '.compiles == 0'
