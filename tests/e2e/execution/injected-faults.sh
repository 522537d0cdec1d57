#!/bin/bash
# Each injected fault is detected and described, and a correct build with other flags passes.
# shellcheck source=tests/e2e/execution.bash
. "$(dirname "$0")/../execution.bash"

while read -r name kind symbol message; do
  for processor in $(list_processors "faults/$name"); do
    build_baseline "faults/$name" "$processor"
    compare_candidate -DFAULT
    assert_output "$message"
    assert_result ".kind == \"$kind\" and any(.symbols[]; . == \"$symbol\")"
    # The only number that a message may contain is the width of an access.
    assert_result '.mismatch | sub("(8|16) bits"; "") | test("[0-9]") | not'
    compare_candidate -O2 -flto
    assert_result '.mismatch == "" and .code_bytes_run > 0'
  done
done <<'END'
behind_identifier access main main writes a different value to a register than the baseline
busy_wait busy-wait settle the busy wait in settle is optimised away
critical_section critical-section balance balance is accessed while the interrupt .* is unmasked
data_copy initial-value baud_rate baud_rate does not have its initial value at main
early_fpu fault amplified amplified uses the FPU before it is enabled
endless_loop hang main main exceeds the instruction limit without a register access
lost_pulse access pulse pulse writes a different value to a register than the baseline
narrow_access access main main writes 8 bits of a register, where the baseline writes a register
polled_counter hang main main waits for an interrupt, .* may lack `volatile`
polling_loop access main main writes a register, where .* exits
rare_interrupt access device_handler device_handler writes a different value to a register
system_call access system_call_handler exits with a different status than the baseline
task_stack fault first_task switch_handler jumps outside the image's code
unaligned fault main main reads an unaligned address
wrong_buffer access main a different pointer .to_send, not received.
wrong_text access main prints different text
END
