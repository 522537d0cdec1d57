/* A wrong value is sent only to a device that has given its identifier, a while before.
   For cortex-m3 and risc-v. */
#include "board.h"

NOINLINE uint32_t identifier(void) {
  const uint32_t answer = DATA;
  send("release the bus");
  return answer;
}

int main(void) {
  if (identifier() != 0x6c5a) return 1;
  PINS = CORRECT_OR_FAULTY(2, 3);
  return 0;
}
