#!/bin/bash
# An output directory that cannot be written is found before the search, not after it.
# shellcheck source=tests/e2e/faults/sabotage.bash
. "$(dirname "$0")/sabotage.bash"

touch not-a-directory
assert_fails 'cannot write.*not-a-directory' smartest tune -B b --output-dir not-a-directory/smartest
[ ! -e candidates ] || fail "the search ran first"

tune_once
chmod -R a-w src/smartest
# Permissions do not hold root back.
if [ ! -w src/smartest ]; then
  rm candidates
  assert_fails 'cannot write.*Permission denied' smartest tune -B b --seed 2
  [ ! -e candidates ] || fail "the search ran first"
fi
chmod -R u+w src/smartest
same_tuning_as_earlier
