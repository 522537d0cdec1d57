#!/bin/bash
# Tuning and verification change no file outside the build tree and the output directory, whatever
# configuring, linking and a library's POST_BUILD step write there.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

mkdir artifacts
printf '*link:\n+ --dependency-file=%s\n' "$PWD/artifacts/link.d" >src/link.specs
cat >>src/CMakeLists.txt <<'END'
file(WRITE ${CMAKE_SOURCE_DIR}/paths.cmake "set(generated_dir ${CMAKE_BINARY_DIR})")
include(${CMAKE_SOURCE_DIR}/paths.cmake)
if(NOT generated_dir STREQUAL CMAKE_BINARY_DIR)
  message(FATAL_ERROR "paths.cmake is stale")
endif()
execute_process(COMMAND ln -sfn ${CMAKE_BINARY_DIR} ${CMAKE_SOURCE_DIR}/../artifacts/latest)
target_link_options(ledger PRIVATE -Wl,-Map=${CMAKE_SOURCE_DIR}/ledger.map
                    -specs=${CMAKE_SOURCE_DIR}/link.specs)
add_custom_command(TARGET sums POST_BUILD COMMAND cp $<TARGET_FILE:sums> ${CMAKE_SOURCE_DIR}/../artifacts)
END
describe_files() {
  find src artifacts -path src/smartest -prune -o -type l -printf '%p %l\n' -o -type f -exec md5sum {} + | sort
}
for CMAKE_GENERATOR in Ninja "Unix Makefiles"; do
  rm -rf tree src/smartest
  configure tree
  build tree
  describe_files >before
  tune tree --budget 3
  assert_report tree ledger '.tuned.flash < .baseline.flash'
  describe_files | diff before -
done
optimize ledger
configure tree
build tree
describe_files >before
build tree smartest-verify
describe_files | diff before -
