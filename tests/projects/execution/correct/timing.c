/* It waits on a cycle counter, reports how long its work took, and counts while idle.
   For cortex-m3 and risc-v. */
#include "board.h"

static volatile int ticks;
static volatile uint32_t seed = 7;

void timer_handler(void) {
  ++ticks;
}

int main(void) {
  uint32_t start = cycles();
  while (cycles() - start < 50000000) continue;
  start = cycles();
  for (int i = 0; i < 100; ++i) seed = seed * 69069 + 1;
  send_number(cycles() - start);
  enable_timer();
  uint32_t idle = 0;
  while (ticks == 0) ++idle;
  send_number(idle);
  return 0;
}
