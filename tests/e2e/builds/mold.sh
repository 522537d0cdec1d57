#!/bin/bash
# A link by mold is refused before any search, however the linker is selected.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

mkdir linker
ln -s "$(command -v mold)" linker/ld
for flag in -fuse-ld=mold "-B$PWD/linker"; do
  configure tree -DCMAKE_EXE_LINKER_FLAGS="$flag"
  assert_fails "'ledger' is linked by mold.*GNU ld, gold or lld" smartest tune -B tree --target ledger
  [ ! -e src/smartest ] || fail "a lock file was written"
done
