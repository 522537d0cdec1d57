#!/bin/bash
# A File API reply that a full disk truncated gives a clear error, and the next run replaces it.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

configure tree
run smartest flags -B tree --target ledger
for prefix in index codemodel target-ledger; do
  truncate -s 100 tree/.cmake/api/v1/reply/"$prefix"-*
  assert_fails 'reply .* is incomplete. Free some disk space' smartest flags -B tree --target ledger
  run smartest flags -B tree --target ledger
done

# Only a part of the query was written.
rm tree/.cmake/api/v1/query/client-smartest/toolchains-v1
configure tree
run smartest flags -B tree --target ledger
