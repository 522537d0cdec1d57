#!/bin/bash
# Where SCOPE function needs a TEST, emulation replaces it only for the functions that it runs.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

echo 'add_firmware(main.c unreached.c)
target_sources(app PRIVATE huffman.c buffer.c)' | write CMakeLists.txt
cp "$repo"/examples/host-tool/{buffer.[ch],codec.h,huffman.c} src/shape
write_sum unreached.c calibrate
echo 'int main(void) { return 0; }' | write main.c
firmware_trap shape 'SCOPE;function;BUDGET;16' \
  -DCMAKE_EXE_LINKER_FLAGS='-nostartfiles --specs=nosys.specs -Wl,--unresolved-symbols=ignore-all'
build b smartest-app
assert_output 'only functions that the emulator runs'
assert_report b app '[.files[] | select(.name | test("huffman|buffer|unreached")) | .flags[]] |
  length > 0 and all(startswith("-DSMARTEST_") | not)'
