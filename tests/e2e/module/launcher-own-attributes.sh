#!/bin/bash
# The launcher ignores a directive for a function with options of its own, however they are written.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"

echo 'void in_header(int) __attribute__((__optimize__("O0")));' >delay.h
cat >delay.c <<'END'
#include "delay.h"
#define UNOPTIMIZED __attribute__((optimize("O0")))
const int literals[] = {1'000, '{', '"', sizeof "};\"{"};
void in_header(int count) { while (count--) {} }
UNOPTIMIZED void by_macro(int count) { while (count--) {} }
[[gnu::optimize(0)]] void standard_syntax(int count) { while (count--) {} }
__attribute__((optimize
  (0))) struct result { int value; }
returns_struct(int count) { while (count--) {} return (struct result){}; }
__attribute__((naked)) void naked(void) { __asm__("bx lr"); }
_Pragma("GCC push_options") _Pragma("GCC optimize(0)")
void by_pragma(int count) { while (count--) {} }
#pragma GCC pop_options
void caller(void) { void in_block(int) UNOPTIMIZED; in_block(1); by_macro(2); by_pragma(3); }
void in_block(int count) { while (count--) {} }
__attribute__((noinline)) int never_inlined(int x) { return x + 1; }
static inline __attribute__((always_inline)) int always_inlined(int x) { return x * 3; }
int plain(int optimize) { return never_inlined(optimize) + always_inlined(optimize); }
END
compile=(arm-none-eabi-gcc -mcpu=cortex-m4 -Os -std=gnu2x -Wall -Werror)
launch() {
  run sh "$SMARTEST_PREFIX/share/smartest/cmake/launch.sh" "${compile[@]}" \
    -DSMARTEST_DIRECTIVES_V2 "$@" -o tuned.o -c delay.c
  [ ! -s log ]
}
directives=(-DSMARTEST_INLINE_never_inlined=always_inline -DSMARTEST_INLINE_always_inlined=noinline)
for name in in_header by_macro standard_syntax returns_struct naked by_pragma in_block; do
  directives+=("-DSMARTEST_FUNCTION_$name=no-omit-frame-pointer" "-DSMARTEST_INLINE_$name=always_inline")
done
run "${compile[@]}" -o plain.o -c delay.c
launch "${directives[@]}"
cmp plain.o tuned.o
launch "${directives[@]}" -DSMARTEST_FUNCTION_plain=no-omit-frame-pointer
if cmp -s plain.o tuned.o; then fail "the directive for plain was ignored"; fi

# An unterminated pragma must not reach the functions before it.
echo '#pragma GCC optimize(0)' >>delay.c
run "${compile[@]}" -o plain.o -c delay.c
launch -DSMARTEST_FUNCTION_plain=no-gcse
cmp plain.o tuned.o
