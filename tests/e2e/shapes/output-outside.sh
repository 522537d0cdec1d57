#!/bin/bash
# Programs that the project links into its source tree stay as they are while it is tuned.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

# shellcheck disable=SC2016 # CMake expands it.
add 'set_target_properties(ledger sums PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/bin
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/bin)'
for CMAKE_GENERATOR in Ninja "Unix Makefiles"; do
  rm -rf tree src/bin src/smartest before
  configure tree
  build tree
  cp -r src/bin before
  tune tree --budget 4
  assert_report tree ledger '.tuned.flash < .baseline.flash'
  diff -r before src/bin
done
