#include "core.h"

int common(int);

int main(void) {
  const int value = common(30);
  return core_sum(&value, 1, 1) == value + 1 ? 0 : 1;
}
