#define DRIVER(start) \
  __attribute__((section(".drivers"), used)) static int (*const start##_entry)(int) = start

static int start_clock(int state) {
  return state + 2;
}
DRIVER(start_clock);

static int start_uart(int state) {
  return state * 4;
}
DRIVER(start_uart);
