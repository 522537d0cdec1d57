/* One branch of a device's handler is wrong. The program sleeps, and has a timer too.
   For cortex-m0, cortex-m33 and risc-v. */
#include "board.h"

void device_handler(void) {
  if ((STATUS & 0x2100) == 0x2000) DATA = CORRECT_OR_FAULTY(7, 8);
}

int main(void) {
  enable_timer();
  enable_device();
  for (;;) __asm__ volatile("wfi");
}
