#!/bin/bash
# A printed cost is minimised, and output that is no number is an error.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

cat >cost <<'END'
#!/bin/sh
set -e
"$1" >/dev/null
echo "cycles:"
echo $((100 + 30 * $(objdump -d "$1" | grep -c div)))
END
echo 'int seventh(int x) { return x / 7; }' >>src/parse.c
chmod +x cost
configure tree
measure() { smartest tune -B tree --target ledger --objective command --budget 4 --measure "$@"; }
assert_fails "must print the cost as a positive number.*balanced" measure ledger
assert_fails "candidate missing" measure 'echo 5'

run measure ./cost "$work/tree/ledger"
assert_report tree ledger '.measured.tuned < .measured.baseline and (.measured.timed | not)'
configure tree -DCMAKE_PROJECT_INCLUDE="$PWD/src/smartest/flags.cmake"
build tree
[ "$(./cost tree/ledger | tail -1)" = "$(query_report tree ledger '.measured.tuned | round')" ]
