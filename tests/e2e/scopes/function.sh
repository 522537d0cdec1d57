#!/bin/bash
# SCOPE function rebuilds without Smartest, falls back for C++, and survives a rename.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

echo 'extern "C" int half(int x) { return x / 2; }' >src/half.cpp
add 'enable_language(CXX)' 'target_sources(ledger PRIVATE half.cpp)'
cp "$repo"/examples/host-tool/{buffer.[ch],codec.h,huffman.c} src
add 'target_sources(ledger PRIVATE buffer.c huffman.c)'
optimize ledger BUDGET 24 SCOPE function TEST ledger
configure tree
build tree smartest
assert_report tree ledger '.files[] | select(.name == "half.cpp") | .remark | test("file scope")'
assert_rebuilds_without_smartest tree
build tree smartest-verify
assert_output "hash is the recorded one"

function=$(grep -ohm1 'DSMARTEST_FUNCTION_[a-z_]*' src/smartest/*/ledger.cmake | grep -v main | head -1)
function=${function#DSMARTEST_FUNCTION_}
sed -i "s/\\b$function\\b/renamed/g" src/*.[ch]
build tree
run tree/ledger
