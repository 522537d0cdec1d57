#!/bin/bash
# The result says what was run, what was not and why, and what the candidate costs.
# shellcheck source=tests/e2e/execution.bash
. "$(dirname "$0")/../execution.bash"

build_baseline correct/rom_call cortex-m0
printf '%s\n' main erase_by_rom after_erasing >functions
run "$emulator" compare baseline.elf scenarios baseline.elf functions
assert_result '.limit | test("^erase_by_rom jumps outside")'
assert_result 'any(.functions_not_run[]; . == "after_erasing") and .code_bytes_run < .code_bytes'
assert_result 'all(.functions_not_run[]; . != "main" and . != "send_number")'

build_baseline faults/behind_identifier risc-v
printf '%s\n' main identifier >functions
run "$emulator" compare baseline.elf scenarios baseline.elf functions
assert_result '.code_bytes_run == .code_bytes and .functions_not_run == [] and .limit == ""'
assert_result '.instructions_after == .instructions_before and .stack_after == .stack_before'
compare_candidate -O0
assert_result '.instructions_after > .instructions_before and .stack_after > .stack_before'

"$emulator" explore baseline.elf 1 | cmp - scenarios || fail "one seed gave two sets of scenarios"
run "$emulator" trace baseline.elf
assert_output '0 identifier reads a register at 0x40001004: 0x0'

# 'c', the leading zeros of 1 << 20, 1.5 * 4, 36 / 4, -(-50 / 7), and the core's number.
build_baseline correct/rp2040 cortex-m0
run "$emulator" trace baseline.elf
[ "$(awk '$3 == "writes" { printf "%s ", $NF }' log)" = "0x63 0xb 0x6 0x9 0x7 0x0 " ] || fail "$(cat log)"
