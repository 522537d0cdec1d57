#!/bin/bash
# By default the linker keeps things in order: here, a block that the program finds by its markers.
# shellcheck source=tests/e2e/classes/classes.bash
. "$(dirname "$0")/classes.bash"

project C 'add_executable(app main.c first.c payload.c last.c)'
echo 'const char first = 1;' >src/first.c
echo '_Alignas(256) const char payload[256] = {2};' >src/payload.c
echo 'const char last = 3;' >src/last.c
cat >src/main.c <<'END'
extern const char first, payload[], last;
int main(void) {
  const volatile unsigned long at[] = {(unsigned long)&first, (unsigned long)payload,
                                       (unsigned long)&last};
  return !(at[0] < at[1] && at[1] < at[2]);
}
END
gcc -Os -Wl,--sort-section=alignment src/{main,first,payload,last}.c -o sorted
if ./sorted; then fail "sorting does not break the program"; fi

configure b
tune
b/app
assert_report b app '.link_flags == [] and any(.classes_off[]; .name == "layout" and .bytes > 0)'
tried --allow layout
offered --sort-section=alignment
