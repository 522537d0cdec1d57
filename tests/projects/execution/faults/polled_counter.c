/* A counter that a handler changes is not volatile.
   For cortex-m3 and risc-v. */
#include "board.h"

static CORRECT_OR_FAULTY(volatile, ) unsigned ticks;

void timer_handler(void) {
  ++ticks;
}

int main(void) {
  enable_timer();
  while (ticks < 3) continue;
  PINS = 1;
  return 0;
}
