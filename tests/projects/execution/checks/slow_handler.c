/* With -DEXTRA=<n>, a callee of the handler executes n more instructions.
   For cortex-m0, cortex-m3 and risc-v. */
#include "board.h"

#ifndef EXTRA
#define EXTRA 0
#endif
#ifndef WORK
#define WORK 0
#endif
#define EXECUTE_NOPS(count) __asm__ volatile(".rept %c0; nop; .endr" : : "i"(count))

static volatile uint32_t samples;

NOINLINE void count_sample(void) {
  ++samples;
}

NOINLINE void filter_sample(void) {
  EXECUTE_NOPS(WORK + EXTRA);
}

void device_handler(void) {
  if ((STATUS & 4) == 0) return;
  count_sample();
  filter_sample();
}

int main(void) {
  enable_fpu(); /* The RISC-V trap handler saves its registers. */
  PINS = 1;
#ifdef ENABLED_LATE /* After more instructions than any scenario executes. */
  for (volatile uint32_t i = 0; i < 50000000; ++i) continue;
#endif
  enable_device();
  for (;;) __asm__ volatile("wfi");
}
