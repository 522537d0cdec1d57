#!/bin/bash
# Programs that newlib and picolibc start and end are run, and their output is compared.
# shellcheck source=tests/e2e/execution.bash
. "$(dirname "$0")/../execution.bash"
program=library

while read -r processor flags; do
  compile() {
    # shellcheck disable=SC2086
    run $processor $flags -Wl,--emit-relocs "$programs/library.c" -o "$@"
  }
  compile baseline.elf -Os -DLIMIT=12
  "$emulator" explore baseline.elf 1 >scenarios
  compile candidate.elf -O2 -flto -DLIMIT=12
  run "$emulator" compare baseline.elf scenarios candidate.elf
  assert_result '.mismatch == "" and .limit == "" and .accesses >= 18'
  compile candidate.elf -Os -DLIMIT=13
  run "$emulator" compare baseline.elf scenarios candidate.elf
  assert_output 'prints different text'
done <<'END'
arm-none-eabi-gcc -mcpu=cortex-m3 --specs=rdimon.specs -Wl,--section-start=.vectors=0,-Tdata=0x20000000
riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 --specs=picolibc.specs --oslib=semihost --crt0=semihost
END
