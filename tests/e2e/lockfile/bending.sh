#!/bin/bash
# Another value or patch level keeps the flags. A board that only a header tells apart does not.
# shellcheck disable=SC2016 # The dollar signs are for CMake and sed.
. "$(dirname "$0")/lockfile.bash"

sed -i 's/^set(BOARD a CACHE.*/set(BOARD a)/' src/CMakeLists.txt
printf '#define LED_PIN @LED@\n#define APP_VERSION @RELEASE@\n' >src/pins.h.in
sed -i '1i #include "pins.h"' src/work.c
add 'configure_file(pins.h.in pins.h)' 'target_compile_definitions(bare PRIVATE BAUD=9600)' \
  'target_include_directories(bare PRIVATE ${CMAKE_BINARY_DIR})'
tune_bare -DLED=5 -DRELEASE=1
give work.c -fweb

sed -i s/9600/115200/ src/CMakeLists.txt
run cmake b -DRELEASE=2 -DSMARTEST_MODE=require
compiles b work.c -fweb
sed -i -E 's/(compiler_version "[0-9]+).*"/\1.99.1"/' "$tuning"
assert_fails "is for GNU [0-9]+.99.1" cmake b
run cmake b -DSMARTEST_MODE=auto
compiles b work.c -fweb
build b smartest-bare

give work.c -fweb
cp -r src/smartest first
configure other -DLED=13 -DSMARTEST_BUDGET=3
assert_output "Warning.* another <build>/pins.h"
compiles_without other work.c -fweb
assert_fails "another board.*pins.h" cmake --build other --target smartest-verify
assert_fails "another board.*pins.h" cmake --build other --target smartest-bare
diff -r first src/smartest

# A variant's directory is found with its capitals, and as earlier releases wrote it.
mv src/smartest/*-gcc-* src/smartest/RevA
run cmake b -DSMARTEST_VARIANT=RevA
assert_output "got flags from RevA"
mv src/smartest/RevA src/smartest/reva
run cmake b
assert_output "got flags from reva"
