#!/bin/bash
# With -g, a build ID and -ffile-prefix-map, an image tuned with LTO is the same in any directory.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

write CMakeLists.txt <<'END'
add_compile_options(-g "-ffile-prefix-map=${CMAKE_SOURCE_DIR}=."
                    "$<$<COMPILE_LANGUAGE:C>:-ffile-prefix-map=${CMAKE_BINARY_DIR}=.>")
add_firmware(main.c)
target_link_options(app PRIVATE -Wl,--build-id)
END
echo 'int main(void) { return 0; }' | write main.c
firmware_trap shape 'ALLOW;lto;gc-sections;BUDGET;3'
build b smartest-app
assert_has_flag main.c -flto
build b
run cmake -S src -B release --toolchain "$PWD"/src/smartest/*/toolchain.cmake -DTRAP=shape
build release
cmp b/shape/app release/shape/app
build b smartest-verify
assert_output 'hash is the recorded one'
