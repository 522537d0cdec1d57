#include "board.h"

static unsigned ticks;

void timer_handler(void) {
  ++ticks;
}

unsigned now(void) {
  return ticks;
}
