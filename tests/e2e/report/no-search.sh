#!/bin/bash
# `smartest report` explains the libraries of a target that was never tuned.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"

mkdir src
cat >src/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Meter C)
add_executable(meter main.c)
target_compile_options(meter PRIVATE -g)
target_link_options(meter PRIVATE --specs=nano.specs --specs=nosys.specs -Wl,--gc-sections,-e,main
                    "SHELL:-u _printf_float")
END
cat >src/main.c <<'END'
#include <stdio.h>
char line[32];
volatile int volts;
int main(void) { return snprintf(line, sizeof line, "%d", volts); }
END
run cmake -S src -B tree -DCMAKE_BUILD_TYPE=MinSizeRel \
  --toolchain "$repo/tests/projects/toolchains/cortex-m3-gcc.cmake"
build tree

run smartest report -B tree --target meter
assert_output 'Next steps.* main at main.c:4 -> snprintf.* measured by a link without -u _printf_float'
[ ! -e src/smartest ] || fail "a description wrote a tuning"

smartest report -B tree --target meter --json >described.json
run smartest compare described.json tree/meter
assert_output 'Flash: [0-9,]+ bytes, unchanged'
run jq -e '.searched == false and (.libraries.linker.flash | . >= 0 and . < 100)' described.json

# The advice is what following it gives.
promised=$(jq '.tuned.flash - (.libraries.advice[] | select(.cause == "float-printf") | .saved.flash)' described.json)
sed -i 's/"SHELL:-u _printf_float"//' src/CMakeLists.txt
[ "$(smartest report -B tree --target meter --json | jq .tuned.flash)" = "$promised" ]
