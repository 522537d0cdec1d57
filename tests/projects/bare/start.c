unsigned checksum(const volatile unsigned char* bytes, unsigned count);
void sort(volatile unsigned char* bytes, unsigned count);

volatile unsigned char port[32];

void start(void) {
  for (;;) {
    sort(port, 20);
    port[31] = (unsigned char)(checksum(port, 20) + BOARD[0]);
  }
}
