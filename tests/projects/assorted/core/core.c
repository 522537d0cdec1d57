#include "core.h"

int core_sum(const int* values, int count, int weight) {
  int sum = 1;
  for (int i = 0; i < count; i++) sum += values[i] > 7 ? values[i] * weight : 3;
  return sum;
}
