#pragma once

#include "ledger.h"

enum { kAccounts = 8 };

void sort_entries(struct entry* entries, int count);
long largest_balance(const struct entry* entries, int count);
