/* Addresses of every kind are written to registers, whole and in parts.
   For cortex-m0, cortex-m3 and risc-v. */
#include "board.h"

static uint8_t first[24], second[40];
static const uint16_t wave[] = {1, 2, 3, 4};

NOINLINE static void transfer_from_stack(void) {
  volatile uint8_t command[12] = {0};
  DMA_ADDRESS = (uint32_t)command;
}

int main(void) {
  DMA_ADDRESS = (uint32_t)first;
  DMA_ADDRESS = (uint32_t)(first + sizeof first);
  DMA_ADDRESS = (uint32_t)second | 1;
  DMA_ADDRESS = (uint32_t)wave;
  DMA_ADDRESS = (uint32_t)"text";
  DMA_ADDRESS = (uint32_t)transfer_from_stack;
  transfer_from_stack();
  REGISTER(0x40003004) = (uint32_t)wave >> 2;
  *(volatile uint16_t*)0x40003008 = (uint16_t)(uint32_t)wave;
  PINS = CORRECT_OR_FAULTY(1, 2);
  return 0;
}
