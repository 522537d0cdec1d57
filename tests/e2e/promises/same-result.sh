#!/bin/bash
# Jobs, the cache, the build directory and an earlier tuning do not change the generated files.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

optimize ledger BUDGET 40
configure one -DSMARTEST_JOBS=1 -DSMARTEST_CACHE_DIR="$work/cache" -DCMAKE_C_FLAGS=-g
build one smartest
cold=$(query_report one ledger .compiles)
cp -r src/smartest first

build one
build one smartest
diff -r first src/smartest
assert_report one ledger ".compiles * 10 < $cold"

rm -r src/smartest
configure "elsewhere/tree two" -DSMARTEST_JOBS=2 -DCMAKE_C_FLAGS=-g
build "elsewhere/tree two" smartest
diff -r first src/smartest
