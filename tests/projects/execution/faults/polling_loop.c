/* The main loop never sleeps, and misses what the timer has done.
   For cortex-m3 and risc-v. */
#include "board.h"

static CORRECT_OR_FAULTY(volatile, ) int due;

void timer_handler(void) {
  due = 1;
}

int main(void) {
  enable_timer();
  while (!due) PINS = 0xaa;
  return 0;
}
