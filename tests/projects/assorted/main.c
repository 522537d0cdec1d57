#include <stdio.h>

#include "core.h"

int common(int), driver(int), extra(int), generated(int), objects(int);
extern const char answer;

int main(void) {
  const int values[] = {common(30), driver(30), extra(30), generated(30), objects(30), answer};
  const int sum = core_sum(values, 6, 2);
  printf("%s %d\n", GREETING, sum);
  return sum == 324 ? 0 : 1;
}
