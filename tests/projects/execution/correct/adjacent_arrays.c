/* One loop is called for adjacent arrays in turn, which is no overrun.
   For cortex-m3 and risc-v. */
#include "board.h"

uint8_t first[8], second[8], third[8];
const char greeting[] = "welcome", prompt[] = "command";

NOINLINE void fill_array(volatile uint8_t* bytes, size_t size) {
  for (size_t i = 0; i < size; ++i) bytes[i] = (uint8_t)DATA;
}

int main(void) {
  for (int i = 0; i < 2; ++i) {
    fill_array(first, sizeof first);
    fill_array(second, sizeof second);
    fill_array(third, sizeof third);
    fill_array(second, sizeof second);
    send(greeting);
    send(prompt);
  }
  return 0;
}
