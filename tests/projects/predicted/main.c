int scaled(int value, int factor);

static unsigned checksum(const char* text) {
  unsigned sum = 0;
  for (; *text != 0; ++text) {
    for (int round = 0; round < ROUNDS; ++round) sum = (sum << 5) ^ (sum >> 3) ^ *text;
  }
  return sum;
}

int main(int count, char** words) {
  return scaled(checksum(words[0]), count) == 1;
}
