/* It calls a routine of the chip's ROM.
   For cortex-m0 and risc-v. */
#include "board.h"

NOINLINE void erase_by_rom(void) {
  ((void (*)(int))0x1fff1ff1)(3);
  PINS = 2;
}

NOINLINE void after_erasing(void) {
  PINS = 3;
}

int main(void) {
  PINS = 1;
  erase_by_rom();
  after_erasing();
  return 0;
}
