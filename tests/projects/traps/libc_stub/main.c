#include <stdlib.h>

extern char heap[512];

int main(void) {
  char* volatile block = malloc(16);
  return block < heap || block >= heap + sizeof heap;
}
