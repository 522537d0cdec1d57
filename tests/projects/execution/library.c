/* It starts in its C library's own start-up code, and prints by semihosting. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  double* const level = malloc(sizeof *level);
  *level = rand() % 100 / 8.0;
  printf("level %.3f of %d\n", *level, LIMIT);
  return 0;
}

#ifdef __arm__
void _start(void);
__attribute__((used, section(".vectors"))) void* const vectors[] = {(void*)0x20010000, _start};
#endif
