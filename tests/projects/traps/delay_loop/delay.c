void delay(int rounds) {
  for (int i = 0; i < rounds; ++i) {
  }
}
