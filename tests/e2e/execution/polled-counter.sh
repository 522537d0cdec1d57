#!/bin/bash
# With no TEST, the emulator alone keeps LTO from the file whose counter lacks `volatile`.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"
copy_project tests/projects/execution

tune_with() {
  configure b --toolchain "$repo/tests/projects/toolchains/cortex-m3-gcc.cmake" \
    -DTUNING="BUDGET;2;ALLOW;lto$1"
  build b smartest-app
}

# Whether the image that the project builds exits on QEMU.
exits_on_qemu() {
  build b
  timeout 2 qemu-system-arm -M lm3s6965evb -display none -monitor none -serial none -semihosting \
    -kernel b/app 2>/dev/null
}

tune_with ''
assert_output '-flto for [a-z/]*(ticks|main).c: .* waits for an interrupt, .* may lack .volatile.'
assert_output 'in an emulator ran [0-9]+ of the tuned code'
assert_report b app '.tuned.flash < .baseline.flash and .execution.bytes_run > 0'
exits_on_qemu || fail "the tuned image hangs"
build b smartest-verify

tune_with ';EMULATE;off'
assert_output 'The image was not run: .* is off'
if exits_on_qemu; then fail "the image works without the emulator too"; fi

configure b -DTUNING='BUDGET;2;ALLOW;lto'
assert_fails 'waits for an interrupt' cmake --build b --target smartest-verify
