/* A delay loop between two writes is optimised away.
   For cortex-m0, cortex-m3 and risc-v. */
#include "board.h"

NOINLINE void settle(int rounds) {
  while (rounds-- > 0) CORRECT_OR_FAULTY(__asm__ volatile(""), continue);
}

int main(void) {
  PINS = 1;
  settle(500);
  PINS = 0;
  return 0;
}
