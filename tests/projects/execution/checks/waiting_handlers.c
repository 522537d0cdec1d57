/* One handler polls a register, with -DEXTRA in a longer loop, and the other never returns.
   For cortex-m3 and risc-v. */
#include "board.h"

#ifdef EXTRA
#define DELAY() __asm__ volatile(".rept 12; nop; .endr")
#else
#define DELAY()
#endif

void timer_handler(void) {
  while (STATUS == 0) DELAY();
  DATA = 1;
}

void device_handler(void) {
  for (uint32_t i = 0;; ++i) {
    DELAY();
    PINS = i;
  }
}

int main(void) {
  enable_timer();
  enable_device();
  for (;;) __asm__ volatile("wfi");
}
