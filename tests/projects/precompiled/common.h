#pragma once

#include <cstdio>

template <typename Number>
Number digit_sum(Number value, Number base) {
  Number sum = 0;
  for (; value != 0; value /= base) sum += value % base;
  return sum;
}

long digits(long value);
