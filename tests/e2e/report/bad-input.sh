#!/bin/bash
# `smartest report` says what a file is if it is no report, and opens a copy saved on Windows.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"

stored=$repo/tests/unit/report/format-1.json
echo 'int main(void) { return 0; }' | gcc -x c - -o image.elf
head -c 300 "$stored" >truncated.json
touch empty.json
assert_fails 'image.elf is an ELF file, not a report.json.*smartest report -B' smartest report image.elf
assert_fails 'truncated.json is truncated' smartest report truncated.json
assert_fails 'empty.json is empty' smartest report empty.json
assert_fails 'is a directory' smartest report .

{ printf '\xef\xbb\xbf'; sed 's/$/\r/' "$stored"; } >utf8.json
iconv -f UTF-8 -t UTF-16 "$stored" >utf16.json
for copy in utf8.json utf16.json; do
  [ "$(smartest report $copy)" = "$(smartest report "$stored")" ] || fail "$copy reads differently"
  run smartest compare "$stored" $copy --limit 0
done
