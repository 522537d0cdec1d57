#include <stdio.h>
#include <string.h>

#include "solver.h"

int main(int argc, char** argv) {
  if (argc != 2 || strlen(argv[1]) != CELLS || strspn(argv[1], ".123456789") != CELLS) {
    fputs("usage: sudoku <81 digits, with a dot for an empty cell>\n", stderr);
    return 2;
  }
  unsigned char grid[CELLS];
  for (int cell = 0; cell < CELLS; ++cell) {
    grid[cell] = argv[1][cell] == '.' ? 0 : (unsigned char)(argv[1][cell] - '0');
  }
  if (!solve(grid) || !is_solved(grid)) {
    puts("no solution");
    return 1;
  }
  for (int cell = 0; cell < CELLS; ++cell) {
    printf("%d%c", grid[cell], cell % SIDE == SIDE - 1 ? '\n' : ' ');
  }
  return 0;
}
