/* The handler of a system call has lost its effect.
   For cortex-m0 and risc-v. */
#include "board.h"

static volatile unsigned calls;

void system_call_handler(void) {
  calls += CORRECT_OR_FAULTY(1, 0);
}

int main(void) {
#ifdef __riscv
  __asm__ volatile("ecall; ecall" ::: "memory");
#else
  __asm__ volatile("svc 0; svc 0" ::: "memory");
#endif
  return calls != 2;
}
