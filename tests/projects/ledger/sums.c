#include "sums.h"

void sort_entries(struct entry* entries, int count) {
  for (int i = 1; i < count; ++i) {
    const struct entry moving = entries[i];
    int j = i;
    for (; j > 0 && entries[j - 1].cents > moving.cents; --j) entries[j] = entries[j - 1];
    entries[j] = moving;
  }
}

long largest_balance(const struct entry* entries, int count) {
  long largest = 0;
  for (int account = 0; account < kAccounts; ++account) {
    long balance = 0;
    for (int i = 0; i < count; ++i) {
      if (entries[i].account == account) balance += entries[i].cents;
    }
    if (balance > largest) largest = balance;
  }
  return largest;
}
