#!/bin/bash
# Two tuners at once, in one build tree or sharing a cache and an output directory, both succeed.
# shellcheck source=tests/e2e/faults/sabotage.bash
. "$(dirname "$0")/sabotage.bash"

tune_once
configure other -DTRAP=aliasing '-DTUNING=ALLOW;gc-sections' -DSMARTEST_BUDGET=12

for tree in b other; do
  rm -rf shared src/smartest
  smartest tune -B b --cache-dir shared >first.log 2>&1 &
  run smartest tune -B "$tree" --cache-dir shared
  wait $! || fail "the first tuner failed: $(cat first.log)"
  same_tuning_as_earlier
done
