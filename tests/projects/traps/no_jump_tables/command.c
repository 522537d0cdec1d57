#include "board.h"

static volatile int bus[5];

__attribute__((section(".ramfunc"), noinline)) void send_command(int command) {
  set_flash_busy(1);
  if (command == 0)
    bus[0] = 3;
  else if (command == 1)
    bus[1] += 5;
  else if (command == 2)
    bus[2] ^= 7;
  else if (command == 3)
    bus[3] |= 9;
  else if (command == 4)
    bus[4] = bus[0];
  else if (command == 5)
    bus[1] = bus[2];
  set_flash_busy(0);
}
