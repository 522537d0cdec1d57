#!/bin/bash
# Under LTO and SCOPE function, the job count and the cache do not change the generated files.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

configure tree
for settings in '--allow lto' '--scope function' '--scope function --allow lto'; do
  read -ra options <<<"$settings --allow gc-sections --budget 12 --test ledger"
  rm -rf cold src/smartest
  run smartest tune -B tree --target ledger --jobs 1 --cache-dir cold "${options[@]}"
  assert_report tree ledger '.tuned.flash < .baseline.flash'
  rm -rf expected
  mv src/smartest expected
  # The first is empty, then has the entries of other settings; the second has all of this run's.
  for cache in shared cold; do
    rm -rf src/smartest
    run smartest tune -B tree --target ledger --jobs 3 --cache-dir "$cache" "${options[@]}"
    diff -r expected src/smartest
  done
done
