#!/bin/bash
# Prediction answers without a search, also for a file that only GCC can parse.
. "$(dirname "$0")/../common.sh"

copy_project tests/projects/predicted
configure build
smartest predict -B build --target app --json >answer.json 2>log
assert_output 'nested.c gets the general prior'
jq -e '[.files[] | .from_features] == [true, false]' answer.json
[ ! -e src/smartest ] || fail "predict wrote a tuning"

# A model counts only when it is named, and the project's own flags are not reversed.
printf 'smartest-model\t1\nvalue\t-fno-ivopts\nfile\tmine\ta.c\t100\t-\t0.05 0\n' >own.model
run smartest predict src/main.c --model own.model --compiler gcc -- -DROUNDS=3
assert_output '^src/main.c: -Os -fno-ivopts $'
run smartest predict src/main.c --model own.model --compiler gcc -- -DROUNDS=3 -Os -fivopts
assert_output '^src/main.c: $'
assert_fails 'tree or nearest' smartest predict src/main.c --strategy ga

for strategy in tree psd; do
  run smartest tune -B build --target app --strategy "$strategy" --budget 3
  assert_report build app '.tuned.flash <= .baseline.flash'
done
