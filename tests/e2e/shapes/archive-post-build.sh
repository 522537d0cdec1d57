#!/bin/bash
# A library's POST_BUILD step moves its code to another section. Tuning measures the edited archive,
# and rejects the options under which the step has no effect.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

cat >>src/CMakeLists.txt <<'END'
add_custom_command(TARGET sums POST_BUILD
  COMMAND ${CMAKE_OBJCOPY} --rename-section .text=fast_code $<TARGET_FILE:sums>)
END
list_fast_functions() {
  objdump -t "$1/ledger" | awk '$3 == "F" && $4 == "fast_code" { print $NF }' | sort
}
for CMAKE_GENERATOR in Ninja "Unix Makefiles"; do
  rm -rf tree release src/smartest
  configure tree
  build tree
  list_fast_functions tree >expected
  [ -s expected ] || fail "the baseline has no function in fast_code"
  tune tree --budget 4 --allow lto --allow gc-sections
  assert_report tree ledger '.tuned.flash < .baseline.flash'
  run cmake -S src -B release --toolchain "$PWD"/src/smartest/*/toolchain.cmake
  build release
  list_fast_functions release | diff expected -
  run release/ledger
done
