#!/bin/bash
# The project's own build has the last word, and what it refuses costs only the flags at fault.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

# This compiler fails on one file's flags, but only where Ninja itself asks for dependencies.
cat >picky <<'END'
#!/bin/sh
case "$*" in
  *" -Os "*"-MT CMakeFiles"*parse.c) echo "parse.c:1:1: error: too small for comfort"; exit 1 ;;
esac
exec "$@"
END
chmod +x picky
optimize ledger
configure tree -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER_LAUNCHER="$PWD/picky"
tune tree --budget 1
assert_output "for parse.c: reference-build: by the project's own rules it does not build: parse.c:1:1: error: too small"
assert_report tree ledger '.tuned.flash < .baseline.flash'
get_tuned_flags sums.c | grep -q -- -Os
assert_rebuilds_without_smartest tree

# A build that a fresh tree does not repeat is refused.
rm -r src/smartest
cat >varying <<'END'
#!/bin/sh
case "$*" in *"-MT CMakeFiles"*parse.c) exec "$@" -O1 ;; esac
exec "$@"
END
chmod +x varying
configure tree -DCMAKE_C_COMPILER_LAUNCHER="$PWD/varying"
assert_fails "even untuned, so nothing was written" smartest tune -B tree --target ledger --budget 1
[ ! -e src/smartest ]

# A date or a path only draws advice.
echo 'const char* built(void) { return __DATE__ " " __TIME__ " " __FILE__; }' >>src/parse.c
configure tree -DCMAKE_C_COMPILER_LAUNCHER=
tune tree --budget 1
assert_output "Set SOURCE_DATE_EPOCH"
assert_output "ffile-prefix-map"
