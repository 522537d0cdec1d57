#!/bin/bash
# An ordinary build runs the static checks on an image whose inputs changed, before POST_BUILD.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

write CMakeLists.txt <<'END'
set(TABLES "KEEP(*(.header))")
add_firmware(main.c driver.c)
add_custom_command(TARGET app POST_BUILD COMMAND touch flashed)
END
write_sum driver.c transfer
echo 'int transfer(int); int main(void) { return transfer(0) != 5; }' | write main.c
firmware_trap shape 'ALLOW;lto;BUDGET;2;EMULATE;off'
tune_and_run
assert_has_flag driver.c -flto

sed -i 's/!= 5/> 5/' src/shape/main.c
run_program

rm b/shape/flashed
echo '__attribute__((section(".header"))) const int version = 3;' >>src/shape/driver.c
assert_fails 'now break it: version is lost from section .header.*tune it again' cmake --build b
if [ -e b/shape/app ] || [ -e b/shape/flashed ]; then fail "the broken image was handed over"; fi
tune_and_run
arm-none-eabi-nm b/shape/app | grep -q version
