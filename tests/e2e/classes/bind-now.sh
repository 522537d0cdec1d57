#!/bin/bash
# A program that tests for a feature still starts with a library that lacks the feature's function.
# shellcheck source=tests/e2e/classes/classes.bash
. "$(dirname "$0")/classes.bash"

mkdir full basic
echo 'int has_colour(void) { return 0; }' >basic.c
echo 'int has_colour(void) { return 1; } int paint(void) { return 0; }' >full.c
for edition in full basic; do
  gcc -shared -fPIC -Wl,-soname,libdisplay.so $edition.c -o $edition/libdisplay.so
done
project C 'add_executable(app main.c)' "target_link_libraries(app PRIVATE $PWD/full/libdisplay.so)"
echo 'int has_colour(void), paint(void); int main(void) { return has_colour() && paint(); }' >src/main.c
gcc -Os -fno-plt src/main.c full/libdisplay.so -o eager
assert_fails "undefined symbol: paint" env LD_LIBRARY_PATH=basic ./eager

configure b
tune
LD_LIBRARY_PATH=basic b/app
assert_report b app 'any(.classes_off[]; .name == "bind-now")'

tried --allow bind-now
offered -fno-plt
configure b -DCMAKE_EXE_LINKER_FLAGS=-Wl,-z,now
tried
offered -fno-plt
