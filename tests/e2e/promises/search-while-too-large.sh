#!/bin/bash
# A small file stops early, but not while the image overflows its memory or exceeds MAX_FLASH.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

echo 'set(WORKLOAD sum.c)
add_firmware(main.c)' | write CMakeLists.txt
write_sum sum.c run_workload
echo 'int main(void) { return 0; }' | write main.c

# count_compiles <keywords> [cmake option]...
count_compiles() {
  rm -rf b src/smartest
  firmware_trap shape "BUDGET;24;$1" "${@:2}"
  build b smartest-app
  query_report b app .search_compiles
}

[ "$(count_compiles '')" -lt 48 ] || fail "files of a few bytes took the whole budget"
limit=$(($(query_report b app .baseline.flash) - 4))
[ "$(count_compiles "MAX_FLASH;$limit")" -ge 60 ] || fail "the search stopped above MAX_FLASH"
[ "$(count_compiles '' -DFLASH_SIZE=$limit)" -ge 60 ] || fail "the search stopped while overflowing"
