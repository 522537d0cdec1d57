#include "board.h"

__attribute__((noinline)) void erase_page(void) {
  set_flash_busy(1);
  set_flash_busy(0);
}
