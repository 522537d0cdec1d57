# A Sudoku solver, made as small as it can be while running at most 2% more
# instructions.
cmake_minimum_required(VERSION 4.4)
project(Sudoku LANGUAGES C)

add_executable(sudoku main.c solver.c)

file(STRINGS puzzle.txt PUZZLE)

find_package(Smartest REQUIRED)
smartest_optimize(sudoku
  TEST sudoku ${PUZZLE}
  MEASURE "${PROJECT_SOURCE_DIR}/count-instructions"
          $<TARGET_FILE:sudoku> ${PUZZLE}
  MAX_SLOWDOWN 2)
