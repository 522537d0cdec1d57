#!/bin/bash
# OBJECTIVE ram trades on static data.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

echo 'char unused_buffer[4096];' >>src/parse.c
configure tree
tune tree --objective ram --allow gc-sections
assert_report tree ledger '.baseline.ram - .tuned.ram >= 4096'
