#!/bin/bash
# Ctrl-C ends a run at once, and so does SIGKILL. The next run goes on from there.
# shellcheck source=tests/e2e/faults/sabotage.bash
. "$(dirname "$0")/sabotage.bash"

tune_once
cold=$(query_report b app .compiles)

set -m # Or a background job would ignore SIGINT.
for signal in INT KILL; do
  run smartest cache -B b --clear
  sabotage 8 'trap "" INT TERM; sleep 500'
  smartest tune -B b >log 2>&1 &
  until_true test -e fault.8.struck
  start=$(date +%s%3N)
  kill -"$signal" $!
  wait $! && code=0 || code=$?
  until_true all_quiet
  [ $(($(date +%s%3N) - start)) -lt 2000 ] || fail "SIG$signal took more than two seconds"
  [ "$signal" = KILL ] || [ "$code" = 130 ] || fail "exit code $code"
  same_tuning_as_earlier

  run smartest tune -B b
  assert_report b app ".compiles <= $cold - 7"
  same_tuning_as_earlier
  [ -z "$(find b/smartest/.scratch -name '*.o')" ] || fail "scratch files were left behind"
done
