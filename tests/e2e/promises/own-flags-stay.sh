#!/bin/bash
# The project's flags and levels are respected, and a new overall level is announced.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

add 'set_source_files_properties(parse.c PROPERTIES COMPILE_OPTIONS -O1)' \
  'target_compile_options(ledger PRIVATE -fomit-frame-pointer)'
configure tree -DCMAKE_BUILD_TYPE=Release
tune tree
assert_output "level changes from -O3"
assert_report tree ledger '.tuned.flash < .plain_os.flash and .plain_os.flash < .baseline.flash'
assert_report tree ledger '.files[] | select(.name == "parse.c") | .flags == [] and (.remark | test("own"))'
get_tuned_flags sums.c | grep -q -- '-O[sz]'
get_tuned_flags main.c | grep -vq omit-frame-pointer

tune tree --exclude-targets sums --exclude-sources 'ma*.c' --forbid '-Wl,*'
assert_report tree ledger '.tuned == .baseline'

for type in Debug ""; do
  configure debug -DCMAKE_BUILD_TYPE=$type
  assert_fails "without optimisation.*MinSizeRel" smartest tune -B debug --target ledger
done
