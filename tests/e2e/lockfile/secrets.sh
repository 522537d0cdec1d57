#!/bin/bash
# What is committed does not depend on values that were passed in, and a release is told their names.
# shellcheck disable=SC2016 # The dollar signs are for CMake and sed.
. "$(dirname "$0")/lockfile.bash"

echo '#define CLOUD_KEY "@CLOUD@"' >src/keys.h.in
sed -i '1i #include "keys.h"' src/work.c
printf '#include "local.h"\nconst char key[] = CLOUD_KEY PASS LOCAL;\n' >>src/work.c
echo local.h >src/.gitignore
run git init src
add 'configure_file(keys.h.in keys.h)' \
  'target_include_directories(bare PRIVATE ${CMAKE_BINARY_DIR})' \
  'target_compile_definitions(bare PRIVATE PASS="$ENV{PASS}" HW_KEY=${HW_KEY})'
run git -C src add .
tune_with() {
  rm -rf b src/smartest
  export PASS=$1
  echo "#define LOCAL \"$1\"" >src/local.h
  tune_bare -DSMARTEST_ALLOW=lto -DCLOUD="$1" -DHW_KEY="$1" "-DCMAKE_C_FLAGS=-Wall -DTOKEN=$1"
}
tune_with hush1
grep -q '^input .* work.c' src/smartest/*/bare.result
cp -r src/smartest first
tune_with hush2
diff -r first src/smartest
if grep -r hush first; then fail "a value was written"; fi
build b smartest-verify
assert_output "hash is the recorded one"

unset PASS
assert_fails "value for HW_KEY" release fresh
assert_output "CMAKE_C_FLAGS had -DTOKEN="
assert_fails "value for PASS, which is empty" release second -DHW_KEY=hush2 -DCMAKE_C_FLAGS=-DTOKEN=hush2
if grep hush log; then fail "a value was printed"; fi
PASS=hush2 CFLAGS=-DTOKEN=hush2 run release third -DHW_KEY=hush2 -DCLOUD=hush2
without_smartest build third
build b
cmp b/bare third/bare
