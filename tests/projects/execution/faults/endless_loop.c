/* A loop no longer ends, and touches no register.
   For cortex-m3. */
#include "board.h"

int main(void) {
  for (volatile unsigned i = 0; i != 100; i += CORRECT_OR_FAULTY(2, 8)) continue;
  PINS = 1;
  return 0;
}
