/* A real lexer, with branches enough for the order of passes to matter. */
#include <string.h>

#define STB_C_LEXER_IMPLEMENTATION
#include <stb/stb_c_lexer.h>

int main(void) {
  static const char text[] = "total += 0x10 * (count >> 2) /* twice */ + 7;";
  char storage[64];
  stb_lexer lexer;
  stb_c_lexer_init(&lexer, text, text + strlen(text), storage, sizeof storage);
  long tokens = 0, sum = 0;
  for (; stb_c_lexer_get_token(&lexer); ++tokens) {
    if (lexer.token == CLEX_intlit) sum += lexer.int_number;
  }
  return tokens != 12 || sum != 25;
}
