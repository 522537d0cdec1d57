#include "sums.h"

int puts(const char* text);

int main(int count, char** words) {
  struct entry entries[16];
  const int parsed =
      parse_entries(count > 1 ? words[1] : "1:2.50; 3:-1.00; 1:4.25; 2:6.00;", entries, 16);
  sort_entries(entries, parsed);
  for (int i = 1; i < parsed; ++i) {
    if (entries[i - 1].cents > entries[i].cents) return 2;
  }
  if (largest_balance(entries, parsed) != 675) return 1;
  puts("balanced");
  return 0;
}
