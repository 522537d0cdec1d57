#!/bin/bash
# By default an AVR table of jumps keeps its four bytes for each entry.
# shellcheck source=tests/e2e/classes/classes.bash
. "$(dirname "$0")/classes.bash"

project C 'add_executable(app main.c)'
cat >src/main.c <<'END'
volatile char port;
void on(void) { port = 1; }
void off(void) { port = 0; }
__asm__(".pushsection .text.calls,\"ax\"\ncalls: jmp on\n jmp off\ncalls_end:\n.popsection");
int main(void) { return port; }
END
table_bytes() {
  avr-nm -t d "$1" | awk '{ at[$3] = $1 } END { print at["calls_end"] - at["calls"] }'
}
avr-gcc -mmcu=atmega328p -Os -mrelax src/main.c -o relaxed
[ "$(table_bytes relaxed)" -lt 8 ] || fail "relaxation does not move the entries"

configure b -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_SYSTEM_PROCESSOR=avr -DCMAKE_C_COMPILER=avr-gcc \
  -DCMAKE_C_FLAGS=-mmcu=atmega328p
tune
[ "$(table_bytes b/app)" = 8 ]
tried --allow layout
offered -mrelax
