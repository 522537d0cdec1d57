#!/bin/bash
# On a large AVR, data that is read with a 16-bit address stays in the first 64 KiB of flash.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"

mkdir src
cat >src/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Display C)
add_executable(app main.c fonts.c)
find_package(Smartest REQUIRED)
smartest_optimize(app BUDGET 3 ALLOW lto gc-sections)
END
cat >src/fonts.c <<'END'
#include <avr/pgmspace.h>
const char small[25000] PROGMEM = {1}, medium[25000] PROGMEM = {2}, large[25000] PROGMEM = {3};
char get_glyph(unsigned index) {
  return pgm_read_byte_far(pgm_get_far_address(small) + index) ^
         pgm_read_byte_far(pgm_get_far_address(medium) + index) ^
         pgm_read_byte_far(pgm_get_far_address(large) + index);
}
END
cat >src/main.c <<'END'
#include <avr/pgmspace.h>
char get_glyph(unsigned index);
const char title[] PROGMEM = "menu";
int main(void) { for (;;) PORTB = get_glyph(pgm_read_byte(&title[PINB & 3])); }
END
is_title_near() {
  (($(avr-nm "$1/app" | awk '$3 ~ /^title/ { print "0x" $1 }') < 0x10000))
}
avr=(-DCMAKE_SYSTEM_NAME=Generic -DCMAKE_SYSTEM_PROCESSOR=avr -DCMAKE_C_COMPILER=avr-gcc)
configure forced "${avr[@]}" '-DCMAKE_C_FLAGS=-mmcu=atmega1280 -flto'
build forced
if is_title_near forced; then fail "plain -flto does not move the title"; fi
configure b "${avr[@]}" -DCMAKE_C_FLAGS=-mmcu=atmega1280
build b smartest-app
assert_output 'out-of-range: title is read with a 16-bit address'
build b
is_title_near b
