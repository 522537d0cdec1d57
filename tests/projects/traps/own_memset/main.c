#include <stddef.h>

void* memset(void* memory, int value, size_t count);
static char buffer[40];
static volatile size_t length = sizeof buffer;

int main(void) {
  memset(buffer, 7, length);
  return buffer[39] != 7;
}
