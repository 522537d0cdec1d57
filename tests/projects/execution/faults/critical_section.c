/* An update of a variable that a handler writes moves out of its critical section.
   For cortex-m0, cortex-m3 and risc-v. */
#include "board.h"

#ifdef __riscv
#define MASK_INTERRUPTS() __asm__ volatile("csrci mstatus, 8" ::: "memory")
#define UNMASK_INTERRUPTS() __asm__ volatile("csrsi mstatus, 8" ::: "memory")
#else
#define MASK_INTERRUPTS() __asm__ volatile("cpsid i" ::: "memory")
#define UNMASK_INTERRUPTS() __asm__ volatile("cpsie i" ::: "memory")
#endif

uint32_t balance;

void timer_handler(void) {
  ++balance;
}

int main(void) {
  enable_fpu(); /* The RISC-V trap handler saves its registers. */
  enable_timer();
  for (int i = 0; i < 3; ++i) {
    MASK_INTERRUPTS();
    const uint32_t old_balance = balance;
    CORRECT_OR_FAULTY(balance = old_balance + 2, );
    UNMASK_INTERRUPTS();
    CORRECT_OR_FAULTY(, balance = old_balance + 2);
    PINS = old_balance;
  }
  return 0;
}
