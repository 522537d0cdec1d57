#!/bin/bash
# A NOLOAD array costs RAM alone, and initialised data costs flash too.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

sizes_with() {
  firmware_trap buffer 'BUDGET;1' -DBUFFER="$1"
  build b smartest-app
  query_report b app '"\(.baseline.flash) \(.baseline.ram)"'
}

read -r flash ram <<<"$(sizes_with ABSENT)"
[ "$(sizes_with NOLOAD)" = "$flash $((ram + 4096))" ] || fail "NOLOAD is scored wrongly"
[ "$(sizes_with INITIALISED)" = "$((flash + 4096)) $((ram + 4096))" ] || fail "data is scored wrongly"
