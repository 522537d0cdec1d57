#include "board.h"

volatile int pages_programmed;

void program_page(void) {
  set_flash_busy(1);
  ++pages_programmed;
  set_flash_busy(0);
}
