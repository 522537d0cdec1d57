#include <stdio.h>

int main(void) {
  puts("int generated(int value) { return value > 3 ? 7 : 1; }");
  return 0;
}
