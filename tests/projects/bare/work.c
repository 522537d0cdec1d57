unsigned checksum(const volatile unsigned char* bytes, unsigned count) {
  unsigned sum = 1;
  for (unsigned i = 0; i < count; i++) {
    sum ^= bytes[i];
    for (int bit = 0; bit < 8; bit++) sum = sum & 1 ? (sum >> 1) ^ 0xa001 : sum >> 1;
  }
  return sum;
}

void sort(volatile unsigned char* bytes, unsigned count) {
  for (unsigned i = 1; i < count; i++) {
    const unsigned char moving = bytes[i];
    unsigned place = i;
    for (; place > 0 && bytes[place - 1] > moving; place--) bytes[place] = bytes[place - 1];
    bytes[place] = moving;
  }
}
