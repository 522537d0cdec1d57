/* The address of `buffer` is written to a register. -DPADDING=<n> moves it by n bytes.
   For cortex-m3 and risc-v. */
#include "board.h"

#ifndef PADDING
#define PADDING 0
#endif
#ifndef SIZE
#define SIZE 16
#endif
#define STRINGIFY(text) #text
#define EXPAND(text) STRINGIFY(text)
#define DEFINE_ARRAY(name, size)                             \
  ".globl " #name "; .type " #name ", %object; .size " #name \
  ", " EXPAND(size) "; " #name ": .space " EXPAND(size) ";"

__asm__(".pushsection .bss; .balign 4; .space " EXPAND(PADDING) ";" DEFINE_ARRAY(buffer, SIZE)
#ifdef UNALIGNED_NEIGHBOUR
            ".space 1;" DEFINE_ARRAY(neighbour, 8)
#endif
                ".popsection");
extern uint8_t buffer[];

int main(void) {
#ifdef CPU_ONLY
  PINS = buffer[0];
#else
  DMA_ADDRESS = (uint32_t)buffer;
#endif
#ifdef BYTE_TRANSFER
  DMA_ADDRESS = (uint32_t)(buffer + 5);
#endif
  return 0;
}
