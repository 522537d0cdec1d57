// A minimal C library, on Linux system calls, for Cortex-M and RV32E images under qemu-user.
#include <stdarg.h>

int main(void);

#ifdef __riscv
enum { EXIT = 93, WRITE = 64 };

// RV32E has no a7, so QEMU reads the number of the call from t0.
__attribute__((naked)) static void system_call(int first, const void* second, int third, int call) {
  __asm__("mv t0, a3; ecall; ret");
}
#else
enum { EXIT = 1, WRITE = 4 };

__attribute__((naked)) static void system_call(int first, const void* second, int third, int call) {
  __asm__("push {r7, lr}; mov r7, r3; svc 0; pop {r7, pc}");
}
#endif

// A Csmith program prints one thing: its checksum.
int printf(const char* format, ...) {
  va_list values;
  va_start(values, format);
  const unsigned checksum = va_arg(values, unsigned);
  va_end(values);
  char digits[8];
  for (int i = 0; i < 8; ++i) digits[i] = "0123456789ABCDEF"[checksum >> (28 - 4 * i) & 15];
  system_call(1, digits, sizeof digits, WRITE);
  return 0;
}

void __assert_func(const char* file, int line, const char* function, const char* claim) {
  system_call(1, 0, 0, EXIT);
}

void _start(void) {
  system_call(main(), 0, 0, EXIT);
}
