#!/bin/bash
# A function that writes the stack pointer keeps its instructions; the rest of the image is tuned.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

echo 'add_firmware(main.c boot.c)' | write CMakeLists.txt
write boot.c <<'END'
static inline __attribute__((always_inline)) void set_stack(unsigned top) {
  __asm__ volatile("MSR msp, %0" : : "r"(top) : "memory");
}
void prepare(void);
void enter_application(const unsigned* vectors) {
  void (*entry)(void) = (void (*)(void))vectors[1];
  prepare();
  set_stack(vectors[0]);
  entry();
}
END
write main.c <<'END'
void enter_application(const unsigned*);
const unsigned* volatile application;
void prepare(void) { application = 0; }
int main(void) { if (application) enter_application(application); return 0; }
END
list_mnemonics() {
  arm-none-eabi-objdump -d --no-show-raw-insn --disassemble=enter_application b/shape/app |
    awk '/^ +[0-9a-f]+:/ { print $2 }' | xargs
}

for allow in gc-sections 'lto;gc-sections'; do
  rm -rf b src/smartest
  firmware_trap shape "ALLOW;$allow" -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE=-O1
  build b app
  expected=$(list_mnemonics)
  [[ $expected == *'msr blx'* ]] || fail "the baseline has: $expected"
  tune_and_run
  assert_output 'Pinned: enter_application in shape/boot.c writes the stack pointer'
  [ "$(list_mnemonics)" = "$expected" ] || fail "with $allow it has: $(list_mnemonics)"
done
