#pragma once

struct entry {
  int account;
  long cents;
};

int parse_entries(const char* text, struct entry* entries, int room);
