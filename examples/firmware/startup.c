// The vector table, the C run-time set-up, and the library functions that compilers call unasked.
#include <stddef.h>

#include "board.h"

extern char data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];

int main(void);

__attribute__((used)) void* memcpy(void* to, const void* from, size_t size) {
  for (size_t i = 0; i < size; ++i) ((char*)to)[i] = ((const char*)from)[i];
  return to;
}

__attribute__((used)) void* memset(void* to, int byte, size_t size) {
  for (size_t i = 0; i < size; ++i) ((char*)to)[i] = (char)byte;
  return to;
}

void reset_handler(void) {
  memcpy(data_start, data_image, (uintptr_t)data_end - (uintptr_t)data_start);
  memset(bss_start, 0, (uintptr_t)bss_end - (uintptr_t)bss_start);
  board_exit(main() == 0);
}

void default_handler(void) {
  board_exit(false);
}

void fault_handler(void) __attribute__((weak, alias("default_handler")));
void systick_handler(void) __attribute__((weak, alias("default_handler")));

__attribute__((section(".vectors"), used)) static const struct {
  char* stack;
  void (*handlers[15])(void);
} vectors = {stack_top, {reset_handler, default_handler, fault_handler, [14] = systick_handler}};
