/* Which job comes first depends on where in the main loop the interrupt is taken.
   For cortex-m0, cortex-m3 and risc-v. */
#include "board.h"

static volatile int blink, sample, report;

void timer_handler(void) {
  blink = sample = report = 1;
}

NOINLINE static int take(volatile int* flag) {
  if (*flag == 0) return 0;
  *flag = 0;
  return 1;
}

int main(void) {
  enable_timer();
  for (;;) {
    if (take(&blink)) PINS = 1;
    if (take(&sample)) DATA = 2;
    if (take(&report)) STATUS = 3;
  }
}
