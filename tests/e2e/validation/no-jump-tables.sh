#!/bin/bash
# The project's own -fno-jump-tables keeps a RAM function away from libgcc, and is never reversed.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

calls_switch_helper() {
  arm-none-eabi-nm --undefined-only b/no_jump_tables/CMakeFiles/app.dir/command.c.o* >imports
  grep -q __gnu_thumb1_case imports
}

firmware_trap no_jump_tables 'ALLOW;gc-sections'
assert_breaks_with -fjump-tables
calls_switch_helper || fail "-fjump-tables made no table"
tune_and_run
if calls_switch_helper; then fail "the tuned command.c has a jump table"; fi
run smartest flags -B b
assert_output 'jump-tables.* project'
