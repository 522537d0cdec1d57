#include "board.h"

static int kilobytes_in(int sector) {
  switch (sector) {
    case 0:
      return 16;
    case 1:
      return 19;
    case 2:
      return 12;
    case 3:
      return 33;
    case 4:
      return 65;
    case 5:
      return 127;
    case 6:
      return 101;
    case 7:
      return 77;
    default:
      return 0;
  }
}

__attribute__((section(".ramfunc"), noinline)) int erase_sector(int sector) {
  static volatile int wanted, erased;
  wanted = sector;
  set_flash_busy(1);
  erased = kilobytes_in(wanted);
  set_flash_busy(0);
  return erased;
}
