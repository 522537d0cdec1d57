#include "ledger.h"

int parse_entries(const char* text, struct entry* entries, int room) {
  int count = 0;
  int sign = 1;
  long value = 0;
  for (; *text != 0 && count < room; ++text) {
    switch (*text) {
      case '-':
        sign = -sign;
        break;
      case ':':
        entries[count].account = (int)value;
        value = 0;
        break;
      case ';':
        entries[count++].cents = sign * value;
        value = 0;
        sign = 1;
        break;
      case ' ':
      case '.':
        break;
      default:
        if (*text < '0' || *text > '9') return -1;
        value = value * 10 + (*text - '0');
    }
  }
  return count;
}
