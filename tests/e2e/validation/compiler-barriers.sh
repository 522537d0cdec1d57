#!/bin/bash
# Functions that are barriers only while they are in another file stay out of LTO, in C and C++.
# A function with a memory clobber needs no such care, and a variable that is marked used stays.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

echo 'enable_language(CXX)
add_firmware(main.c mask.cpp erase.c fence.c)
target_compile_options(app PRIVATE -fno-exceptions)
set_target_properties(app PROPERTIES LINKER_LANGUAGE C)' | write CMakeLists.txt
write mask.cpp <<'END'
namespace { inline void disable() { asm volatile("cpsid i"); } }
extern "C" void enter_critical() { disable(); }
END
echo 'void erase(unsigned char* bytes, unsigned count) { while (count--) *bytes++ = 0; }' | write erase.c
write fence.c <<'END'
void leave_critical(void) { __asm__ volatile("cpsie i" ::: "memory"); }
__attribute__((used)) const int debugger_version = 3;
END
write main.c <<'END'
void enter_critical(void), leave_critical(void), erase(unsigned char*, unsigned);
int main(void) { unsigned char key[8]; enter_critical(); erase(key, 8); leave_critical(); return 0; }
END
firmware_trap shape 'ALLOW;lto;gc-sections;BUDGET;3'
tune_and_run
assert_output 'mask.cpp stays out of LTO: enter_critical in shape/mask.cpp masks interrupts'
assert_output 'erase.c stays out of LTO: erase in shape/erase.c only overwrites its argument'
assert_lacks_flag mask.cpp -flto
assert_lacks_flag erase.c -flto
assert_has_flag fence.c -flto
arm-none-eabi-nm b/shape/app | grep -w debugger_version

# The clobber goes after tuning.
sed -i 's/ ::: "memory"//' src/shape/fence.c
assert_fails 'lost-barrier: leave_critical in shape/fence.c' smartest verify -B b
