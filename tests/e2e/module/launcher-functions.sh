#!/bin/bash
# Options reach one function only, and all else about the compile stays as it was.
. "$(dirname "$0")/../common.sh"

cat >a.c <<'END'
#include "a.h"
int first(int* p, int n) { int s = 0; while (n--) s += p[n] * n; return s; }
int second(int* p, int n) { int s = 1; while (n--) s += p[n] * n; return s; }
void clear(char* p, int n) { for (int i = 0; i < n; i++) p[i] = 0; }
const char* where(void) { return __FILE__; }
END
touch a.h
launch=(sh "$SMARTEST_PREFIX/share/smartest/cmake/launch.sh")
compile=(gcc -O2 -g -ffunction-sections -ffreestanding -Wall -Wextra -Werror -fstack-usage)
tuned=(-DSMARTEST_FUNCTION_first=no-tree-ch -DSMARTEST_FUNCTION_clear=no-gcse)
code() { readelf -x ".text.$2" "$1"; }

run "${compile[@]}" -o plain.o -c a.c
run "${compile[@]}" -fno-tree-ch -o whole.o -c a.c
run "${launch[@]}" "${compile[@]}" "${tuned[@]}" -MD -MT a.o -MF a.d -o a.o -c a.c
[ ! -s log ]
[ "$(code a.o first)" = "$(code whole.o first)" ]
[ "$(code a.o first)" != "$(code plain.o first)" ]
[ "$(code a.o second)" = "$(code plain.o second)" ]
[ "$(nm -u a.o)" = "" ]
[ "$(cut -f1 a.su | sort)" = "$(cut -f1 plain.su | sort)" ]
grep -q 'a\.h' a.d
[ "$(strings -n 3 a.o | grep -F a.o)" = "" ]

echo 'static int twice(int x) { return 2 * x; } int four(int x) { return twice(x) + 4; }' >b.c
run "${launch[@]}" "${compile[@]}" -DSMARTEST_INLINE_twice=noinline -o b.o -c b.c
nm b.o | grep -q twice
echo 'int big(volatile int* p) { while (*p) *p = *p * *p / 7; return *p; }
  int caller(int* p) { return big(p) + big(p + 1); }' >b.c
run "${launch[@]}" "${compile[@]}" -Os -DSMARTEST_INLINE_big=always_inline -o b.o -c b.c
[ "$(objdump -r b.o | grep -c 'PLT32 *big')" = 0 ]

sed -i s/first/renamed/ a.c
run "${launch[@]}" "${compile[@]}" "${tuned[@]}" -o a.o -c a.c
assert_output "function of a.c is gone"
[ "$(code a.o renamed | tail -n +3)" = "$(code plain.o first | tail -n +3)" ]

echo 'void warns(void) { int unused; }' >>a.c
assert_fails "a.c:6:.*unused" "${launch[@]}" "${compile[@]}" "${tuned[@]}" -o a.o -c a.c
[ ! -e a.o.i ]
