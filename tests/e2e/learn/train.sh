#!/bin/bash
# Training is repeatable, resumes from the cache, learns from tunings, and its model can be used.
. "$(dirname "$0")/../common.sh"

copy_project tests/projects/predicted
configure build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
run smartest train build --budget 8 -j1 --output one.model
assert_output '2 files'
run smartest train build/compile_commands.json --budget 8 -j2 --cache-dir other --output two.model
cmp one.model two.model
before=$(smartest cache -B build)
run smartest train build --budget 8 --output two.model
[ "$before" = "$(smartest cache -B build)" ] || fail "the second training compiled again"

run smartest tune -B build --target app --budget 4 --model one.model
assert_report build app '.tuned.flash <= .baseline.flash'

printf 'smartest-model\t1\nvalue\t-fweb\nfile\tmine\told.c\t100\t-\t0.05 0\n' >old.model
run smartest train build --budget 0 --extend old.model --output new.model
[ "$(grep -c '^file' new.model)" = 3 ] || fail "the extended model lost a file"

assert_fails 'whole number' smartest train build --budget many --output x.model
assert_fails 'is not a model' smartest train build --extend src/main.c --output x.model
echo '[]' >none.json
assert_fails 'no C or C.. file' smartest train none.json --output x.model
