#!/bin/bash
# A TEST that cannot validate a candidate stops the run before any search.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

host_trap aliasing 'TEST;sh;-c;echo out of order >&2 && false'
assert_fails "TEST fails on the project's own build.*out of order" cmake --build b --target smartest-app

host_trap aliasing 'TEST;sleep;60;TEST_TIMEOUT;1'
assert_fails 'exceeds TEST_TIMEOUT' cmake --build b --target smartest-app

# This one runs the untuned program by its path in the build tree.
build b
host_trap aliasing "TEST;$PWD/b/aliasing/../aliasing/./app"
assert_fails 'tests nothing' cmake --build b --target smartest-app
[ ! -e src/smartest ] || fail "something was written"

mkdir fixtures && touch fixtures/input
# shellcheck disable=SC2016
host_trap aliasing 'ALLOW;gc-sections;TEST;sh;-c;test -e input && "$0";$<TARGET_FILE:app>;TEST_WORKING_DIRECTORY;'"$PWD/fixtures"
tune_and_run
