#!/bin/bash
# The papers' searches run on a real target, in both scopes, within the budget.
. "$(dirname "$0")/../common.sh"

copy_project tests/projects/predicted
configure build
for choice in smartest:file smartest:target cooper:target push-pop:file; do
  strategy=${choice%:*}
  run smartest tune -B build --target app --strategy "$strategy" --scope "${choice#*:}" --budget 8
  assert_report build app ".strategy == \"$strategy\" and .tuned.flash <= .baseline.flash"
  assert_report build app '[.curve[].builds] | max <= 8'
  assert_report build app '(.surrogate_rmse != null) == (.strategy == "smartest")'
done
assert_fails "Did you mean 'cooper'" smartest tune -B build --target app --strategy coper
