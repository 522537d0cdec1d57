#!/bin/bash
# A real run's report accounts for every byte, and `smartest report` gives it again.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"

copy_project examples/host-tool
mv src/lz.c 'src/l&z é.c'
sed -i 's/ lz\.c/ "l\&z é.c"/' src/CMakeLists.txt
configure tree -DSMARTEST_BUDGET=4
build tree smartest
if grep -q $'[\r\e]' log; then fail "terminal codes in a pipe"; fi

for memory in flash ram; do
  assert_report tree squeeze "([.files[].symbols[].before.$memory] | add) == .baseline.$memory"
  assert_report tree squeeze "([.files[].after.$memory] | add) == .tuned.$memory"
done
assert_report tree squeeze '.files[] | select(.name == "l&z é.c") | any(.symbols[]; .name == "lz_encode")'
assert_report tree squeeze '(.worth | length > 0) and (.curve | length > 1)'

page=tree/smartest/squeeze/report.html
grep -q 'l&#38;z é.c' $page
if grep -E 'not attributed|(src|href)=' $page; then fail "bytes or files are missing from the page"; fi

run smartest report -B tree --target squeeze
assert_output "bytes of flash saved .* below -Os"
smartest report -B tree --target squeeze --html | cmp - $page
smartest report -B tree --json | cmp - tree/smartest/squeeze/report.json
assert_fails "Did you mean 'squeeze'" smartest report -B tree --target squeez
assert_fails "no report" smartest report -B src

# The report and the image that it describes are the same to `smartest compare`.
build tree squeeze
run smartest compare tree/smartest/squeeze/report.json tree/squeeze --limit 0
assert_output 'Flash: [0-9,]+ bytes, unchanged'
if grep -q 'Before' log; then cat log; fail "a report differs from its image"; fi

# --no-search describes the image of the project's own flags, and keeps the tuning's report.
[ "$(smartest report -B tree --no-search --json | jq .tuned.flash)" = "$(query_report tree squeeze .baseline.flash)" ]
assert_report tree squeeze '.searched and (.libraries.linked | length > 0) and .libraries.linker.flash >= 0'
