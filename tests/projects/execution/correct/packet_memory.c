/* A peripheral's buffer is filled by memcpy and memset, which may be expanded in line.
   For cortex-m3 and risc-v. */
#include "board.h"

static const uint32_t descriptor[] = {0x02000112, 0x40000000, 0x12345678};

int main(void) {
  PINS = 1;
  __asm__ volatile("" ::: "memory");
  __builtin_memcpy((uint32_t*)0x50100000, descriptor, sizeof descriptor);
  __builtin_memset((uint32_t*)0x50100100, 0, 20);
  __asm__ volatile("" ::: "memory");
  PINS = 0;
  return 0;
}
