/* A tiny stack machine that sums the squares up to 10, then sorts and checksums its trace. */

enum { PUSH, LOAD, STORE, ADD, MULTIPLY, DECREMENT, LOOP, HALT };

static const unsigned char program[] = {PUSH, 10,  STORE, 0, LOAD,      0, LOAD, 0, MULTIPLY, LOAD,
                                        1,    ADD, STORE, 1, DECREMENT, 0, LOOP, 4, HALT};
static int variables[2];
static int trace[16];
static int traced;

static void record(int value) {
  if (traced < 16) trace[traced++] = value % 17;
}

int interpret(const unsigned char* code) {
  int stack[4], depth = 0;
  for (int at = 0;;) {
    switch (code[at++]) {
      case PUSH:
        stack[depth++] = code[at++];
        break;
      case LOAD:
        stack[depth++] = variables[code[at++]];
        break;
      case STORE:
        record(variables[code[at++]] = stack[--depth]);
        break;
      case ADD:
        --depth;
        stack[depth - 1] += stack[depth];
        break;
      case MULTIPLY:
        --depth;
        stack[depth - 1] *= stack[depth];
        break;
      case DECREMENT:
        --variables[code[at++]];
        break;
      case LOOP:
        at = variables[0] ? code[at] : at + 1;
        break;
      default:
        return variables[1];
    }
  }
}

void sort(int* values, int count) {
  for (int i = 1; i < count; ++i) {
    for (int j = i; j > 0 && values[j - 1] > values[j]; --j) {
      const int larger = values[j - 1];
      values[j - 1] = values[j];
      values[j] = larger;
    }
  }
}

unsigned checksum(const int* values, int count) {
  unsigned sum = 0xffff;
  for (int i = 0; i < count; ++i) {
    sum ^= (unsigned)values[i];
    for (int bit = 0; bit < 8; ++bit) sum = sum & 1 ? sum >> 1 ^ 0xa001 : sum >> 1;
  }
  return sum;
}

/* Nothing calls this, so section GC and LTO have something to gain. */
int find(const int* values, int count, int wanted) {
  int low = 0, high = count;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (values[middle] == wanted) return middle;
    if (values[middle] < wanted)
      low = middle + 1;
    else
      high = middle;
  }
  return -1;
}

int run_workload(void) {
  const int sum = interpret(program);
  sort(trace, traced);
  return sum != 385 || checksum(trace, traced) != 0x99b9;
}
