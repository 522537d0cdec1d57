#!/bin/bash
# MAX_FLASH counts the gap before a header at a fixed address.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

write CMakeLists.txt <<'END'
set(TABLES "")
add_firmware(../board/main.c header.c)
target_link_options(app PRIVATE -Wl,--section-start=.header=0x2000)
END
echo '__attribute__((section(".header"))) const int header = 1;' | write header.c
firmware_trap shape 'MAX_FLASH;4K;BUDGET;1;EMULATE;off'
build b smartest-app
assert_report b app '.tuned.flash < 4096'
assert_output 'over MAX_FLASH'
assert_fails 'over MAX_FLASH: it needs 8,196' cmake --build b --target smartest-verify
