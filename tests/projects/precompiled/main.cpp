int main() {
  for (int i = 1; i < 4; ++i) std::printf("%ld\n", digits(i) + digit_sum(i, 2));
  return digits(49) == 15 ? 0 : 1;
}
