#include "board.h"
#include "scanner.h"

int next_is_space(struct scanner* scanner) {
  return --scanner->left % 4 == 0;
}

int main(void) {
  struct scanner scanner = {40000000, 0, in_word, in_gap};
  return in_gap(&scanner) || scanner.words != 10000000 || run_workload();
}
