#include <stddef.h>

extern volatile int system_calls;

void SVC_Handler(void) {
  ++system_calls;
}

size_t strlen(const char* text) {
  const volatile char* end = text;
  while (*end) ++end;
  return (size_t)(end - text);
}
