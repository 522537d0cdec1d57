#!/bin/bash
# Cross compilers named only on the command line, which the toolchain file repeats.
. "$(dirname "$0")/../rebuild.sh"

copy_project tests/projects/bare
cross() {
  rm -rf b src/smartest
  configure b "${bare_metal[@]}" -DCMAKE_SYSTEM_PROCESSOR="$1" -DCMAKE_C_COMPILER="$2" \
    -DCMAKE_C_FLAGS="$3" -DSMARTEST_BUDGET=12 "${@:4}"
  build b smartest
  assert_report b bare '.tuned.flash <= .baseline.flash'
  build b
  reproduces b bare
}

cross riscv32 riscv64-unknown-elf-gcc "-march=rv32imac -mabi=ilp32" -DCMAKE_C_STANDARD_LIBRARIES=-lgcc
cross avr avr-gcc -mmcu=atmega328p -DCMAKE_C_STANDARD_LIBRARIES=-lgcc
cross arm clang -mcpu=cortex-m4 -DCMAKE_C_COMPILER_TARGET=thumbv7em-none-eabi \
  -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld
