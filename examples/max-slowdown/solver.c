// Backtracking that always fills the cell with the fewest choices.
#include "solver.h"

enum { ALL_DIGITS = 0x3fe };

// A bit for each digit that is in use.
struct used {
  unsigned rows[SIDE], columns[SIDE], boxes[SIDE];
};

static int box_of(int cell) {
  return cell / 27 * 3 + cell % SIDE / 3;
}

static unsigned choices_at(const struct used* used, int cell) {
  return ALL_DIGITS &
         ~(used->rows[cell / SIDE] | used->columns[cell % SIDE] | used->boxes[box_of(cell)]);
}

static void toggle(struct used* used, int cell, int digit) {
  used->rows[cell / SIDE] ^= 1u << digit;
  used->columns[cell % SIDE] ^= 1u << digit;
  used->boxes[box_of(cell)] ^= 1u << digit;
}

static bool take_givens(struct used* used, const unsigned char grid[CELLS]) {
  for (int cell = 0; cell < CELLS; ++cell) {
    if (grid[cell] == 0) continue;
    if (!(choices_at(used, cell) >> grid[cell] & 1)) return false;
    toggle(used, cell, grid[cell]);
  }
  return true;
}

static int tightest_cell(const struct used* used, const unsigned char grid[CELLS]) {
  int tightest = -1, fewest = SIDE + 1;
  for (int cell = 0; cell < CELLS && fewest > 1; ++cell) {
    if (grid[cell] != 0) continue;
    int count = 0;
    for (unsigned choices = choices_at(used, cell); choices != 0; choices &= choices - 1) ++count;
    if (count < fewest) {
      fewest = count;
      tightest = cell;
    }
  }
  return tightest;
}

static bool fill(struct used* used, unsigned char grid[CELLS]) {
  const int cell = tightest_cell(used, grid);
  if (cell < 0) return true;
  const unsigned choices = choices_at(used, cell);
  for (int digit = 1; digit <= SIDE; ++digit) {
    if (!(choices >> digit & 1)) continue;
    grid[cell] = (unsigned char)digit;
    toggle(used, cell, digit);
    if (fill(used, grid)) return true;
    toggle(used, cell, digit);
  }
  grid[cell] = 0;
  return false;
}

bool solve(unsigned char grid[CELLS]) {
  struct used used = {{0}, {0}, {0}};
  return take_givens(&used, grid) && fill(&used, grid);
}

bool is_solved(const unsigned char grid[CELLS]) {
  struct used used = {{0}, {0}, {0}};
  return take_givens(&used, grid) && tightest_cell(&used, grid) < 0;
}
