#include "board.h"

#define REGISTER(address) (*(volatile uint32_t*)(address))
#define UART_DATA REGISTER(0x4000c000)
#define UART_FLAGS REGISTER(0x4000c018)
#define SYSTICK_CONTROL REGISTER(0xe000e010)
#define SYSTICK_RELOAD REGISTER(0xe000e014)

enum { UART_FULL = 1 << 5, SYSTICK_INTERRUPT_ON_CORE_CLOCK = 7, CYCLES_PER_TICK = 2500 };
enum { SEMIHOSTING_EXIT = 0x18, EXIT_NORMAL = 0x20026, EXIT_ERROR = 0x20023 };

static volatile uint32_t ticks;

void systick_handler(void) {
  ++ticks;
}

void board_start(void) {
  SYSTICK_RELOAD = CYCLES_PER_TICK - 1;
  SYSTICK_CONTROL = SYSTICK_INTERRUPT_ON_CORE_CLOCK;
}

void board_put(char c) {
  while (UART_FLAGS & UART_FULL) continue;
  UART_DATA = (uint8_t)c;
}

void board_wait_for_tick(void) {
  for (const uint32_t seen = ticks; ticks == seen;) __asm__ volatile("wfi");
}

void board_exit(bool success) {
  register uint32_t call __asm__("r0") = SEMIHOSTING_EXIT;
  register uint32_t reason __asm__("r1") = success ? EXIT_NORMAL : EXIT_ERROR;
  for (;;) __asm__ volatile("bkpt 0xab" : : "r"(call), "r"(reason));
}
