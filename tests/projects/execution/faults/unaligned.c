/* Four reads of a byte have become one of an unaligned word.
   For cortex-m0. */
#include "board.h"

__attribute__((aligned(4))) uint8_t packet[8] = {1, 2, 3, 4, 5};
uint8_t* volatile field = packet + 1;

int main(void) {
  const uint8_t* const p = field;
  DATA = CORRECT_OR_FAULTY(p[0] | p[1] << 8 | p[2] << 16 | p[3] << 24, *(const uint32_t*)p);
  return 0;
}
