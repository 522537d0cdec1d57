#!/bin/bash
# A damaged cache changes no result, and `smartest cache` shows and trims a sound one.
# shellcheck source=tests/e2e/faults/sabotage.bash
. "$(dirname "$0")/sabotage.bash"

run smartest tune -B b
cp -r src/smartest earlier
cache=$(find . -name cache.sqlite)

overwrite_middle() {
  head -c 30000 /dev/zero | tr '\0' x | dd of="$cache" bs=4096 seek=3 conv=notrunc status=none
}
overwrite_all() { echo 'not a database' >"$cache"; }
cut_short() { truncate -s 10000 "$cache"; }

for damage in overwrite_middle cut_short overwrite_all; do
  "$damage"
  run smartest tune -B b
  same_tuning_as_earlier
done
assert_output 'cache was damaged'

run smartest cache -B b
assert_output '[1-9][0-9,]* results'
full=$(stat -c %s "$cache")
run smartest cache -B b --trim 8K
[ "$(stat -c %s "$cache")" -lt $((full / 2)) ] || fail "the cache did not shrink"
