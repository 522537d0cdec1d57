#!/bin/bash
# A generated file that a crash emptied or truncated is reported, and applies once it is rewritten.
. "$(dirname "$0")/lockfile.bash"

tune_bare -DSMARTEST_SEED=1
cp "$tuning" complete.cmake
for size in 0 10 70 300 -3; do
  truncate -s "$size" "$tuning"
  build b
  assert_output "Warning.*bare.*empty, truncated or unreadable"
  if [ "$size" = 10 ] || [ "$size" = 300 ]; then build b smartest-bare; else cp complete.cmake "$tuning"; fi
  cmp complete.cmake "$tuning"
  build b
  assert_output "bare: [0-9]+ files? got flags"
done

truncate -s 5000 src/smartest/flags.cmake
build b
assert_output "flags.cmake is empty, truncated or unreadable"
build b smartest-bare
build b smartest-verify

truncate -s 0 "$tuning"
assert_fails "require, but.*truncated" release fresh
