#!/bin/bash
# A header's function that GCC leaves out of line, though it becomes two instructions, is inlined
# in every file.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

echo 'add_firmware(main.c packet.c)' | write CMakeLists.txt
write bytes.h <<'END'
static inline unsigned big_endian(const unsigned char *at) {
  return (unsigned)at[0] << 24 | at[1] << 16 | at[2] << 8 | at[3];
}
END
write packet.c <<'END'
#include "bytes.h"
unsigned length(const unsigned char *p) { return big_endian(p) + big_endian(p + 4); }
unsigned check(const unsigned char *p) { return big_endian(p + 8) ^ big_endian(p + 4); }
END
write main.c <<'END'
#include "bytes.h"
typedef unsigned reader(const unsigned char *);
reader length, check;
static unsigned span(const unsigned char *p) { return big_endian(p + 8) - big_endian(p); }
static unsigned area(const unsigned char *p) { return big_endian(p + 8) * big_endian(p + 4); }
reader *volatile readers[] = {length, check, span, area};
unsigned char packet[12] = {[3] = 1, [7] = 2, [11] = 4};
int main(void) {
  unsigned sum = 0;
  for (int i = 0; i < 4; i++) sum += readers[i](packet);
  return sum != 20;
}
END
firmware_trap shape 'ALLOW;lto;SCOPE;function;BUDGET;30;FORBID;--param=*'
tune_and_run
assert_has_flag main.c -DSMARTEST_INLINE_big_endian=always_inline
assert_has_flag packet.c -DSMARTEST_INLINE_big_endian=always_inline
assert_release_matches_report
