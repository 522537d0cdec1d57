#include "board.h"

void delay(int rounds);

/* Meaningful when QEMU runs with -icount, so that SysTick counts instructions. */
int main(void) {
  REGISTER(0xe000e014) = 0xffffff;
  REGISTER(0xe000e010) = 5;
  while (REGISTER(0xe000e018) == 0) {
  }
  const uint32_t start = REGISTER(0xe000e018);
  delay(100000);
  return start - REGISTER(0xe000e018) < 1000;
}
