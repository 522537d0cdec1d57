#!/bin/bash
# KEEP_FLAGS keeps image-wide options in a project that uses LTO, and function options without LTO.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

# assert_keeps_flags <option>...: tuning again with a budget of one changes no flag.
assert_keeps_flags() {
  local filter='[.tuned.flash, .link_flags, [.files[].flags]]' expected
  expected=$(query_report tree ledger "$filter")
  tune tree --keep-flags on --budget 1 "$@"
  [ "$(query_report tree ledger "$filter")" = "$expected" ] || fail "the flags changed with $*"
}

configure tree -DCMAKE_C_FLAGS=-flto
tune tree --allow no-unwind-tables --allow gc-sections
assert_report tree ledger 'any(.files[].flags[]; test("unwind-tables"))'
assert_keeps_flags --allow no-unwind-tables --allow gc-sections

rm -r tree src/smartest
cp "$repo"/examples/host-tool/{buffer.[ch],codec.h,huffman.c} src
add 'target_sources(ledger PRIVATE buffer.c huffman.c)'
configure tree
tune tree --scope function --test ledger --budget 24
assert_report tree ledger 'any(.files[].flags[]; startswith("-DSMARTEST_FUNCTION_"))'
assert_keeps_flags --scope function --test ledger
