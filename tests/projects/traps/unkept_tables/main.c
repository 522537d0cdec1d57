extern const unsigned _header[];
extern int (*const _drivers[])(int), (*const _drivers_end[])(int);

__attribute__((section(".header"), used)) const unsigned header[] = {0xb007ab1e, 3};

/* GCC emits the entries of a file last to first, and the program has come to rely on it. */
int main(void) {
  int state = 1;
  for (int (*const* start)(int) = _drivers; start != _drivers_end; ++start) state = (*start)(state);
  return _header[0] != 0xb007ab1e || state != 6;
}
