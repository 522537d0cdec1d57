#!/bin/bash
# A cost that is only noise is never reported as a gain.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

cat >noise <<'END'
#!/bin/sh
set -e
"$1" >/dev/null
echo "run" >>runs
echo $((1000 + $(cksum <runs | cut -d' ' -f1) % 200))
END
chmod +x noise
configure tree
tune tree --objective command --measure ./noise "$work/tree/ledger"
assert_output "did not stand out from the noise"
assert_report tree ledger '.tuned == .baseline and .measured.tuned == .measured.baseline'
