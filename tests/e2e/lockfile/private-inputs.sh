#!/bin/bash
# A private input has no committed digest, and never lets an unvalidated image through.
# shellcheck disable=SC2016 # The dollar signs are for CMake.
. "$(dirname "$0")/lockfile.bash"

mkdir src/secrets label=linux
echo secrets/ >src/.gitignore
printf '#include "pin.h"\n#include "sdk.h"\nconst char pin[] = PIN KEY;\n' >>src/work.c
add 'target_include_directories(bare PRIVATE secrets $ENV{SDK})'
export SDK=$work/label=linux
run git init src
run git -C src add .
tune_with() {
  rm -rf b src/smartest
  printf '#ifndef PIN_H\n#define PIN_H\n#define PIN "%s" // a "PIN"\n#endif\n' "$1" >src/secrets/pin.h
  echo "#define KEY \"$1\"" >"$SDK/sdk.h"
  echo 'static inline int twice(int n) { return 2 * n; }' >>"$SDK/sdk.h"
  tune_bare -DSMARTEST_ALLOW=lto "${@:2}"
}
tune_with 482913
mv src/smartest first
tune_with 705164
diff -r first src/smartest
build b
assert_output "only where Smartest is installed.*: <outside>/sdk.h\. "

# The header with code cannot be validated without Smartest, but does not stop a build either.
assert_fails "cannot be validated.*sdk.h.*PUBLIC_INPUTS" release strict
run release fresh -DSMARTEST_MODE=auto
without_smartest build fresh
compiles_without fresh work.c -flto

# The tuned tree has the digests, also when the project does not use the module.
run cmake b -DSMARTEST_ROUTE=none -DCMAKE_PROJECT_INCLUDE="$work/src/smartest/flags.cmake"
compiles b work.c -flto
build b
echo 'int added;' >>"$SDK/sdk.h"
assert_fails "uses lto.*sdk.h" cmake --build b

# With the SDK declared public, another PIN is accepted, and code beside it is not.
tune_with 705164 -DSMARTEST_PUBLIC_INPUTS="$SDK"
sed -i s/705164/111111/ src/secrets/pin.h
run release declared
without_smartest build declared
compiles declared work.c -flto
echo '__attribute__((section(".id"))) const int id = 1234;' >>src/secrets/pin.h
without_smartest assert_fails "uses lto.*secrets/pin.h" cmake --build declared
