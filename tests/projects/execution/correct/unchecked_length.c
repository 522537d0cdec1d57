/* It trusts a length from a register, which the chip would keep small.
   For cortex-m3 and risc-v. */
#include "board.h"

static uint8_t packet[8];
static volatile uint8_t mode = 1, level = 2;
static const uint8_t prescalers[] = {1, 2, 4, 8};
static const uint8_t gains[] = {10, 20, 30, 40};

NOINLINE static void receive(void) {
  const uint32_t length = STATUS & 0xff;
  for (uint32_t i = 0; i < length; ++i) packet[i] = (uint8_t)DATA;
  if (length > 8) PINS = packet[0];
}

int main(void) {
  receive();
  const uint32_t setting = REGISTER(0x40001008) & 0x3f;
  if (setting > 3) PINS = 9;
  PINS = prescalers[setting];
  PINS = gains[setting];
  PINS = mode;
  PINS = level;
  return 0;
}
