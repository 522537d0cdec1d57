#!/bin/bash
# Without Smartest, a tuning that uses LTO builds only the inputs that were validated.
# shellcheck disable=SC2016 # The dollar signs are for CMake and sed.
. "$(dirname "$0")/lockfile.bash"

mkdir sdk
echo '#define FROM_SDK 1' >sdk/sdk.h
sed -i '1i #include "sdk.h"' src/work.c
echo 'unsigned unused(unsigned n) { return n * n / 7; }' >>src/work.c
add 'target_include_directories(bare PRIVATE $ENV{SDK})' \
  'target_compile_definitions(bare PRIVATE WITH_HEADER=0)'
export SDK=$work/sdk
tune_bare -DSMARTEST_ALLOW=lto -DSMARTEST_PUBLIC_INPUTS="$SDK"
grep -q 'smartest_classes.*"lto"' "$tuning"

# The SDK lies elsewhere, and the checkout has other line ends.
mv sdk moved
export SDK=$work/moved
sed -i '1s/^/\xef\xbb\xbf/; s/$/ \r/' src/work.c "$tuning" src/smartest/*/bare.result
run release fresh
without_smartest build fresh

# refused <what is named> <file> <sed script>
refused() {
  cp "$2" saved
  sed -i "$3" "$2"
  without_smartest assert_fails "uses lto.*$1.*SMARTEST_MODE=unchecked" cmake --build fresh
  cp saved "$2"
}
refused work.c src/work.c '$a int added;'
refused sdk.h moved/sdk.h 's/1/2/'
refused memory.ld src/boards/a/memory.ld '$a added = 1;'
refused WITH_HEADER src/CMakeLists.txt 's/HEADER=0/HEADER=1/'
refused "by a merge or an edit" src/smartest/*/bare.result '/sdk.h/d'
without_smartest build fresh

echo 'int added;' >>src/work.c
run release fresh -DSMARTEST_MODE=unchecked
without_smartest build fresh
compiles fresh work.c -flto
