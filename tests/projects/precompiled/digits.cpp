long digits(long value) {
  return digit_sum(value, 10L) + digit_sum(value, 7L) + (value > 5 ? 1 : 3);
}
