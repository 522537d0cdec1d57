/* A nested function, which only GCC takes. */
int scaled(int value, int factor) {
  int times(int x) {
    return x * factor;
  }
  return times(value) + times(2);
}
