#include "board.h"

extern uint32_t data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];
int main(void);

__attribute__((weak)) void timer_handler(void) {}
__attribute__((weak)) void device_handler(void) {}
__attribute__((weak)) void system_call_handler(void) {}
__attribute__((weak)) void switch_handler(void) {}
__attribute__((weak)) const uint32_t* initial_values(void) {
  return data_image;
}

__attribute__((used)) void start(void) {
  const uint32_t* from = initial_values();
  for (volatile uint32_t* to = data_start; to < data_end;) *to++ = *from++;
  for (volatile uint32_t* to = bss_start; to < bss_end;) *to++ = 0;
  const uint32_t normal_exit[] = {0x20026, (uint32_t)main()};
  for (;;) semihost(0x20, normal_exit);
}

#ifdef __riscv

__attribute__((interrupt, used, aligned(4))) void trap_handler(void) {
  uint32_t cause, pc;
  __asm__ volatile("csrr %0, mcause; csrr %1, mepc" : "=r"(cause), "=r"(pc));
  if (cause == 0x80000007) {
    timer_handler();
  } else if (cause == 0x8000000b) {
    device_handler();
  } else {
    system_call_handler();
    __asm__ volatile("csrw mepc, %0" : : "r"(pc + 4));
  }
}

__attribute__((naked, used, section(".vectors"))) void reset_handler(void) {
  __asm__("la sp, stack_top; la t0, trap_handler; csrw mtvec, t0; csrsi mstatus, 8; j start");
}

void enable_timer(void) {
  __asm__ volatile("csrs mie, %0" : : "r"(1 << 7) : "memory");
}

void enable_device(void) {
  __asm__ volatile("csrs mie, %0" : : "r"(1 << 11) : "memory");
}

void enable_fpu(void) {
  __asm__ volatile("csrs mstatus, %0" : : "r"(1 << 13) : "memory");
}

uint32_t cycles(void) {
  uint32_t count;
  __asm__ volatile("csrr %0, mcycle" : "=r"(count));
  return count;
}

void semihost(uint32_t operation, const void* argument) {
  register uint32_t a0 __asm__("a0") = operation;
  register const void* a1 __asm__("a1") = argument;
  __asm__ volatile(
      ".option push; .option norvc; slli x0, x0, 31; ebreak; srai x0, x0, 7; .option pop"
      : "+r"(a0)
      : "r"(a1)
      : "memory");
}

#else

void reset_handler(void) __attribute__((alias("start")));

__attribute__((section(".vectors"), used)) void (*const vectors[])(void) = {
    (void (*)(void))stack_top, reset_handler, [11] = system_call_handler,
    [14] = switch_handler,     timer_handler, [16 + 5] = device_handler};

void enable_timer(void) {
  REGISTER(0xe000e014) = 1000;
  REGISTER(0xe000e010) = 7;
}

void enable_device(void) {
  REGISTER(0xe000e100) = 1 << 5;
}

void enable_fpu(void) {
  REGISTER(0xe000ed88) = 0xf << 20;
  __asm__ volatile("dsb; isb" ::: "memory");
}

uint32_t cycles(void) {
  return REGISTER(0xe0001004);
}

void semihost(uint32_t operation, const void* argument) {
  register uint32_t r0 __asm__("r0") = operation;
  register const void* r1 __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

#endif

void send(const char* text) {
  for (; *text != 0; ++text) {
    while (STATUS & 0x80) continue;
    DATA = *text;
  }
}

void send_number(uint32_t number) {
  char digits[12];
  char* first = digits + sizeof digits;
  *--first = 0;
  do *--first = (char)('0' + number % 10);
  while ((number /= 10) != 0);
  send(first);
}

__attribute__((used, noinline)) void* memcpy(void* to, const void* from, size_t size) {
  for (size_t i = 0; i < size; ++i) ((volatile char*)to)[i] = ((const char*)from)[i];
  return to;
}

__attribute__((used, noinline)) void* memset(void* to, int byte, size_t size) {
  for (size_t i = 0; i < size; ++i) ((volatile char*)to)[i] = (char)byte;
  return to;
}
