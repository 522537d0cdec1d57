#!/bin/bash
# After an edit only the files that it affects are searched again, and other lines stay.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

cat >count <<'END'
#!/bin/sh
echo "$*" >>"$(dirname "$0")/commands"
exec "$@"
END
chmod +x count
compiles_of() { grep -c -- "-c .*/$1\$" commands || true; }

configure tree -DCMAKE_C_COMPILER_LAUNCHER="$work/count"
tune tree --budget 16
parse=$(get_tuned_flags parse.c)
main=$(get_tuned_flags main.c)

echo 'int twice(int x) { return 2 * x; }' >>src/sums.c
rm commands
tune tree --budget 16
[ "$(get_tuned_flags parse.c)" = "$parse" ]
[ "$(get_tuned_flags main.c)" = "$main" ]
[ "$(compiles_of sums.c)" -gt 3 ]
[ "$(compiles_of parse.c)" = 0 ]

sed -i 's/kAccounts = 8/kAccounts = 9/' src/sums.h
rm commands
tune tree --budget 16
[ "$(compiles_of sums.c)" -gt 3 ]
# It includes the header but does not use the constant, so its reduced source's scores still hold.
[ "$(compiles_of main.c)" -gt 0 ]
[ "$(get_tuned_flags main.c)" = "$main" ]
[ "$(compiles_of parse.c)" = 0 ]
