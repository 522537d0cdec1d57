#!/bin/bash
# The baseline's level is that of the code in the image, not that of an executable's empty source.
# The summary says what could not be searched or tried, and why.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

cat >src/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Ledger C)
add_library(parts STATIC main.c parse.c sums.c)
target_compile_options(parts PRIVATE -Os)
add_custom_command(OUTPUT stub.c COMMAND "${CMAKE_COMMAND}" -E touch stub.c)
add_executable(ledger stub.c ${EXTRA})
target_link_libraries(ledger parts)
target_link_options(ledger PRIVATE -fno-lto)
END
optimize ledger
for type in Custom Release; do
  rm -rf tree src/smartest
  configure tree -DCMAKE_BUILD_TYPE=$type
  tune tree --allow lto
  assert_output 'ALLOW lto could not be tried: the project.s link has -fno-lto'
  assert_report tree ledger 'any(.files[] | select(.name == "sums.c") | .flags[]; true)'
  assert_rebuilds_without_smartest tree
done

tune tree --exclude-targets parts
assert_output 'no tuned file has code in the image'
if grep 'Nothing beat' log; then fail "the summary claims a search"; fi

# Most of this image is unoptimised code.
cp "$repo"/examples/host-tool/{buffer.[ch],codec.h,huffman.c} src
configure debug -DCMAKE_BUILD_TYPE=Debug '-DEXTRA=buffer.c;huffman.c'
assert_fails 'without optimisation.*MinSizeRel' smartest tune -B debug --target ledger
