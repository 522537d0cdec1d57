char heap[512] __attribute__((aligned(8)));

void* _sbrk(int bytes) {
  static int taken;
  taken += bytes;
  return heap + taken - bytes;
}
