#!/bin/bash
# pico-sdk's shape: interface sources, a boot stage behind an expression, --wrap and a date.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

write CMakeLists.txt <<'END'
enable_language(ASM)
add_library(boot_library OBJECT boot.S)
target_link_libraries(boot_library INTERFACE $<TARGET_OBJECTS:boot_library>)
add_library(sdk INTERFACE)
target_sources(sdk INTERFACE ${SDK}/divide.c)
target_link_libraries(sdk INTERFACE $<IF:$<BOOL:$<TARGET_PROPERTY:BOOT>>,other,boot>_library)
target_link_options(sdk INTERFACE LINKER:--wrap=abs)
add_firmware(main.c)
target_compile_options(app PRIVATE -g -fno-builtin)
target_link_libraries(app sdk)
END
printf '.section .rodata\n.global boot\nboot: .word 7\n' | write boot.S
write_sum divide.c __wrap_abs
mkdir sdk
mv src/shape/divide.c sdk
write main.c <<'END'
extern const int boot;
int abs(int);
const char* volatile built = __TIME__;
int main(void) { return abs(0) != 5 || boot != 7 || !built[0]; }
END

firmware_trap shape 'ALLOW;lto;gc-sections;TEST;app;EMULATE;off' -DSDK="$PWD/sdk"
tune_and_run
assert_has_flag divide.c -flto
assert_report b app '.notes | all(test("only their sizes") | not)'
