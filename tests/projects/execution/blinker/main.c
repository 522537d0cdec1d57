#include "board.h"

unsigned now(void);

int main(void) {
  send("built at " __TIME__);
  enable_timer();
  for (unsigned blink = 1; blink <= 3; ++blink) {
    while (now() < 2 * blink) continue;
    PINS = blink;
  }
  return 0;
}
