#!/bin/bash
# A link launcher, a rule that drops link options, and a rule that runs ld itself.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

write CMakeLists.txt <<'END'
set_property(GLOBAL PROPERTY RULE_LAUNCH_LINK env)
add_library(driver STATIC driver.c)
add_firmware(main.c)
target_link_libraries(app driver)
if(LINKER)
  set(CMAKE_C_LINK_EXECUTABLE "${LINKER} -T shape/board.ld <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
endif()
END
write_sum driver.c transfer
echo 'int unused(int x) { return x / 7; }' >>src/shape/driver.c
echo 'int transfer(int); int main(void) { return transfer(0) != 5; }' | write main.c

firmware_trap shape 'ALLOW;gc-sections;EMULATE;off' '-DLINKER=<CMAKE_C_COMPILER> <FLAGS> -nostartfiles'
tune_and_run
assert_output 'link rule does not pass on link options'
assert_report b app '.link_flags == [] and (.files[] | select(.name == "shape/driver.c") | .flags != [])'
build b smartest-verify

rm -r src/smartest
configure b -DLINKER=arm-none-eabi-ld
assert_fails 'runs arm-none-eabi-ld itself.*compiler driver' cmake --build b --target smartest-app
