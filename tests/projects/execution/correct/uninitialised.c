/* It uses RAM that keeps its value over a reset, and measures its own stack.
   For cortex-m3 and risc-v. */
#include "board.h"

extern uint32_t stack_top[];
__attribute__((section(".noinit"))) uint32_t resets;

NOINLINE static void work(void) {
  volatile uint32_t scratch[20];
  scratch[0] = 1;
  REGISTER(0x40004004) = scratch[18];
}

NOINLINE void try_to_read(uint32_t* value) {
  if (STATUS & 1) *value = DATA;
}

/* It ignores a failure. */
NOINLINE static void copy_setting(void) {
  uint32_t value;
  try_to_read(&value);
  REGISTER(0x4000400c) = value;
}

int main(void) {
  volatile uint32_t* const bottom = stack_top - 256;
  for (unsigned i = 0; i < 224; ++i) bottom[i] = 0xdeadbeef;
  send_number(12345);
  work();
  copy_setting();
  unsigned unused = 0;
  while (bottom[unused] == 0xdeadbeef) ++unused;
  REGISTER(0x40004000) = unused;
  REGISTER(0x40004008) = ++resets;
  return 0;
}
