#include <stddef.h>

size_t strlen(const char* text);
extern const char name[];
volatile int system_calls;

int main(void) {
  __asm__ volatile("svc 0" ::: "memory");
  return system_calls != 1 || strlen(name) != 5;
}
