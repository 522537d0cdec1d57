#!/bin/bash
# A source that is edited during a run ends it, and leaves nothing wrong in the cache.
# shellcheck source=tests/e2e/faults/sabotage.bash
. "$(dirname "$0")/sabotage.bash"

tune_once
source=$PWD/src/board/workload.c
cp "$source" original.c

sabotage 4 "sed -i '/^int find/,/^}/d' '$source'"
assert_fails 'workload.c.* changed' smartest tune -B b
same_tuning_as_earlier

cp original.c "$source"
run smartest tune -B b
same_tuning_as_earlier
