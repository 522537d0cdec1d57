/* A message that is printed by semihosting is wrong.
   For cortex-m3 and risc-v. */
#include "board.h"

int main(void) {
  semihost(4, CORRECT_OR_FAULTY("ready\nsum: 42\n", "ready\nsum: 43\n"));
  return 0;
}
