/* A register that needs a whole word is written by the byte.
   For cortex-m3. */
#include "board.h"

int main(void) {
  *(volatile CORRECT_OR_FAULTY(uint32_t, uint8_t)*)0x40002000 = 1;
  return 0;
}
