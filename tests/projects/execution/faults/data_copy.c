/* Initial values are copied from four bytes too early. Nothing reads them soon.
   For cortex-m3 and risc-v. */
#include "board.h"

extern uint32_t data_image[];
uint32_t baud_rate = 9600;

const uint32_t* initial_values(void) {
  return data_image - CORRECT_OR_FAULTY(0, 1);
}

int main(void) {
  PINS = 1;
  return 0;
}
