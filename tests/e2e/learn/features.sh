#!/bin/bash
# Features follow the project's own definitions and target, in any configuration.
. "$(dirname "$0")/../common.sh"

copy_project tests/projects/predicted
configure build -DCMAKE_BUILD_TYPE=Debug
smartest features -B build --target app --json >features.json 2>log
assert_output 'cannot parse nested.c: .*nested.c:[0-9]+'
jq -e '.files[] | select(.file == "main.c") | (.features | length) >= 34 and
  .features.deepest_loop == 2 and ([.functions[].name] | sort) == ["checksum", "main"]' features.json

run smartest features src/main.c --compiler "arm-none-eabi-gcc -mcpu=cortex-m4" -- -DROUNDS=3
assert_output 'checksum\(\): parameters=1 .*loops=2'
assert_fails "undeclared identifier 'ROUNDS'" smartest features src/main.c
assert_fails "no file 'missing.c'" smartest features missing.c
assert_fails "no compiler 'gcc-0'" smartest features src/main.c --compiler gcc-0
assert_fails 'not a C or C\+\+ source' smartest features src/CMakeLists.txt
