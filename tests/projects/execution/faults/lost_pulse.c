/* A register is not volatile, so two writes become one.
   For cortex-m0 and risc-v. */
#include "board.h"

NOINLINE void pulse(void) {
  CORRECT_OR_FAULTY(volatile, ) uint32_t* const pins = (uint32_t*)0x40002000;
  *pins = 0x1a;
  *pins = 0x34;
}

int main(void) {
  pulse();
  return 0;
}
