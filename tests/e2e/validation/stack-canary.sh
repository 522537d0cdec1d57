#!/bin/bash
# No function on the call path of the one that seeds the canary may gain a canary check by inlining.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

echo 'add_firmware(main.c seed.c buffer.c)
target_compile_options(app PRIVATE -fstack-protector-strong)' | write CMakeLists.txt
write seed.c <<'END'
__attribute__((used)) unsigned __stack_chk_guard;
__attribute__((used)) void __stack_chk_fail(void) { for (;;) {} }
volatile unsigned entropy = 0x5eed;
__attribute__((noinline)) void seed_canary(void) { __stack_chk_guard = entropy; }
END
write buffer.c <<'END'
int read_back(int index) {
  volatile char bytes[8];
  bytes[index] = 0;
  return bytes[index];
}
END
write main.c <<'END'
void seed_canary(void);
int read_back(int index);
volatile int position = 3;
__attribute__((noinline)) int main(void) { seed_canary(); return read_back(position); }
END
firmware_trap shape 'ALLOW;lto;gc-sections;BUDGET;3;EMULATE;off'
assert_breaks_with -flto
tune_and_run
assert_output 'seed_canary in shape/seed.c writes the stack canary, and its caller .* gains a canary'
