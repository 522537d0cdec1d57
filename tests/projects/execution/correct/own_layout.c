/* It prints its own addresses, size and checksum, and feeds its code to a CRC unit.
   For cortex-m3, cortex-m4 and risc-v. */
#include "board.h"

extern const uint8_t image_start[], code_end[], data_image[], end[], stack_top[];

static void report(const char* label, uint32_t number) {
  send("\nThe firmware has looked at itself and finds: ");
  send(label);
  send_number(number);
}

int main(void) {
  report("main ", (uint32_t)main);
  report("size ", (uint32_t)(data_image - image_start));
  report("free ", (uint32_t)(stack_top - end));
  uint32_t sum = 0;
  for (const volatile uint8_t* p = image_start; p < code_end; ++p) sum += *p;
  report("sum ", sum);
  for (const volatile uint8_t* p = image_start; p < code_end; ++p) REGISTER(0x40004000) = *p;
  return 0;
}
