#!/bin/bash
# A program that works at -O1 may break rules that only the higher levels rely on.
# shellcheck source=tests/e2e/classes/classes.bash
. "$(dirname "$0")/classes.bash"

project C 'add_executable(app main.c bits.c)'
{
  echo 'int bits_of(int* bits, float* value) { *bits = 0; *value = 2; return *bits; }'
  echo 'int width(void) { int n = 0; for (int bit = 1; bit > 0 && n < 99; bit += bit) ++n; return n; }'
  divisions
} >src/bits.c
cat >src/main.c <<'END'
int bits_of(int*, float*), width(void);
int main(void) {
  int cell;
  return (bits_of(&cell, (float*)&cell) != 0x40000000) + 2 * (width() != 31);
}
END
gcc -Os src/*.c -o plain
if ./plain; then fail "plain -Os does not break the program"; fi

configure b -DCMAKE_C_COMPILER=gcc -DCMAKE_C_FLAGS_MINSIZEREL=-O1
tune
level_changed bits.c
b/app
