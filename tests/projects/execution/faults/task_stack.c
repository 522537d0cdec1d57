/* Two tasks, switched by PendSV. A larger frame takes one's stack into the other's.
   For cortex-m3, cortex-m4 and cortex-m33. */
#include "board.h"

static uint32_t stacks[2][96] __attribute__((aligned(8)));
static uint32_t* saved[2];
static int current;

__attribute__((used)) uint32_t* next_stack(uint32_t* stack) {
  saved[current] = stack;
  return saved[current ^= 1];
}

__attribute__((naked)) void switch_handler(void) {
  __asm__(
      "mrs r0, psp; stmdb r0!, {r4-r11, lr}; bl next_stack;"
      "ldmia r0!, {r4-r11, lr}; msr psp, r0; bx lr");
}

void timer_handler(void) {
  REGISTER(0xe000ed04) = 1 << 28;
}

static void second_task(void) {
  volatile uint32_t samples[CORRECT_OR_FAULTY(8, 160)];
  for (;;) {
    for (unsigned i = 0; i < sizeof samples / 4; ++i) samples[i] = 0;
    DATA = 2;
    __asm__ volatile("wfi");
  }
}

__attribute__((used)) int first_task(void) {
  enable_timer();
  for (unsigned i = 0; i < 3; ++i) {
    DATA = 1;
    __asm__ volatile("wfi");
  }
  for (;;) semihost(0x18, (void*)0x20026);
}

int main(void) {
  uint32_t* const frame = &stacks[1][96 - 17];
  frame[8] = 0xfffffffd; /* To a thread, on its own stack. */
  frame[15] = (uint32_t)second_task;
  frame[16] = 1 << 24;
  saved[1] = frame;
  __asm__ volatile("msr psp, %0; msr control, %1; isb; b first_task"
                   :
                   : "r"(&stacks[0][96]), "r"(2)
                   : "memory");
  return 1;
}
