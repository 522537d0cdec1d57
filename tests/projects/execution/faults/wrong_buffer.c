/* The DMA is given another buffer.
   For cortex-m4 and risc-v. */
#include "board.h"

uint8_t received[16], spacer[16], to_send[16];

int main(void) {
  PINS = received[1] + spacer[1] + to_send[1];
  DMA_ADDRESS = (uint32_t)CORRECT_OR_FAULTY(received, to_send);
  return 0;
}
