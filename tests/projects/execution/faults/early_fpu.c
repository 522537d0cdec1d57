/* Floating-point code has moved above the switch that turns the FPU on.
   For cortex-m4 and risc-v. */
#include "board.h"

static volatile float gain = 1.5f;

NOINLINE int amplified(int level) {
  return (int)((float)level * gain);
}

int main(void) {
  int level = CORRECT_OR_FAULTY(0, amplified(4));
  enable_fpu();
  PINS = CORRECT_OR_FAULTY(amplified(4 + level), level);
  return 0;
}
