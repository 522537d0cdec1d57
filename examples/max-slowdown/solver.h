#pragma once

#include <stdbool.h>

enum { SIDE = 9, CELLS = SIDE * SIDE };

// Cells hold 1 to 9, or 0 while they are empty.
bool solve(unsigned char grid[CELLS]);
bool is_solved(const unsigned char grid[CELLS]);
