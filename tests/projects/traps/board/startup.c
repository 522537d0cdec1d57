#include "board.h"

#ifndef VECTOR_ATTRIBUTES
#define VECTOR_ATTRIBUTES used
#endif

extern uint32_t _sidata[], _sdata[], _edata[], _sbss[], _ebss[], _estack[];
int main(void);

static void end_emulation(int failed) {
  register uint32_t request __asm__("r0") = 0x18;
  register uint32_t reason __asm__("r1") = failed ? 0x20023 : 0x20026;
  __asm__ volatile("bkpt 0xab" : : "r"(request), "r"(reason));
}

void Default_Handler(void) {
  end_emulation(1);
}

void SVC_Handler(void) __attribute__((weak, alias("Default_Handler")));

void Reset_Handler(void) {
  const uint32_t* from = _sidata;
  for (volatile uint32_t* to = _sdata; to < _edata;) *to++ = *from++;
  for (volatile uint32_t* to = _sbss; to < _ebss;) *to++ = 0;
  end_emulation(main() || run_workload());
}

__attribute__((section(".isr_vector"), VECTOR_ATTRIBUTES)) void (*const vectors[12])(void) = {
    (void (*)(void))_estack, Reset_Handler, Default_Handler, Default_Handler, [11] = SVC_Handler};
