#!/bin/bash
# A compiler that crashes, hangs, eats memory or writes rubbish costs one candidate each time.
# shellcheck source=tests/e2e/faults/sabotage.bash
. "$(dirname "$0")/sabotage.bash"

# shellcheck disable=SC2016
{
  sabotage 1 'kill -SEGV $$'
  sabotage 2 'sleep 500'
  sabotage 3 'exec dd if=/dev/zero of=/dev/null bs=64G count=1'
  sabotage 4 '"$@" && truncate -s 300 "$object"; exit'
  sabotage 5 '"$@" && echo "MZ, as on Windows" >"$object"; exit'
}
tune_and_run
[ -e fault.5.struck ] || fail "too few candidates were compiled"
assert_report b app '.failed_candidates >= 5 and .seconds < 200'
all_quiet || fail "the hanging compiler was left behind"

# No accident is remembered: the next run gives what a run without any gives.
tune_once
run smartest tune -B b
same_tuning_as_earlier
