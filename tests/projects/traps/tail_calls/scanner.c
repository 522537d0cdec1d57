#include "scanner.h"

int in_word(struct scanner* scanner) {
  if (scanner->left == 0) return 0;
  if (next_is_space(scanner)) return scanner->in_gap(scanner);
  return scanner->in_word(scanner);
}

int in_gap(struct scanner* scanner) {
  if (scanner->left == 0) return 0;
  if (next_is_space(scanner)) return scanner->in_gap(scanner);
  ++scanner->words;
  return scanner->in_word(scanner);
}
