/* Executes the encoding in ENCODING between two register writes. */
#include "board.h"

#define STRINGIFY(text) #text
#ifdef __riscv
#define EMIT(encoding) __asm__ volatile(".insn " STRINGIFY(encoding))
#else
#define EMIT(encoding) __asm__ volatile(".inst " STRINGIFY(encoding))
#endif

int main(void) {
  PINS = 1;
#ifdef ENCODING
  EMIT(ENCODING);
#endif
  PINS = 2;
  return 0;
}
