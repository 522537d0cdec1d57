#!/bin/bash
# An option that breaks every file is rejected once, within the limit on links, and with progress.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

for index in $(seq 40); do
  echo "int get_$index(int n) { return n * $index; }" >"src/part$index.c"
  add "target_sources(ledger PRIVATE part$index.c)"
done
add 'target_link_options(ledger PRIVATE -rdynamic)'
configure tree
build tree
# TEST needs every function's unwind entry.
cat >count-entries <<END
#!/bin/sh
[ "\$(readelf -wf "\$1" | grep -c FDE)" -ge $(readelf -wf tree/ledger | grep -c FDE) ]
END
chmod +x count-entries
# shellcheck disable=SC2016 # Smartest expands it.
tune tree --budget 3 --allow no-unwind-tables --test "$work/count-entries" '$<TARGET_FILE:ledger>'
assert_output 'bisecting a violation [0-9]+/[0-9]+'
assert_report tree ledger '[.refusals[] | select(.flags | test("unwind"))] | length == 1'
assert_report tree ledger '.refusals[0] | .check == "test" and .file == ""'
assert_report tree ledger '.test_runs <= 2 + 30 + 4'
