#include <stddef.h>

void* memset(void* memory, int value, size_t count) {
  unsigned char* byte = memory;
  while (count--) *byte++ = (unsigned char)value;
  return memory;
}
