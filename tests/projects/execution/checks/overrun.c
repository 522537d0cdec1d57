/* It trusts a length from a register. -DSWAPPED changes which variable follows the buffer, and
   -DFAULT overruns the buffer for a valid length. For cortex-m0, cortex-m3 and risc-v. */
#include "board.h"

volatile uint8_t header[12] = {1};
#ifdef SWAPPED
volatile uint8_t mode[12] = {[0 ... 11] = 7};
uint8_t packet[16] = {1};
volatile uint8_t trailer[12] = {[0 ... 11] = 3};
#else
volatile uint8_t trailer[12] = {[0 ... 11] = 3};
uint8_t packet[16] = {1};
volatile uint8_t mode[12] = {[0 ... 11] = 7};
#endif

int main(void) {
  const uint32_t length = STATUS & 0x1f;
  const uint32_t count = length + CORRECT_OR_FAULTY(0, 17);
#ifdef USE_MEMSET
  memset(packet, 0, count);
#elif defined USE_INDEX
  ((volatile uint8_t*)packet)[count] = 0;
#else
  for (uint32_t i = 0; i < count; ++i) ((volatile uint8_t*)packet)[i] = 0;
#endif
  if (length > 15 && length < 28) DATA = header[0];
  for (int i = 0; i < 12; ++i) PINS = mode[i] << 8 | trailer[i];
  return 0;
}
