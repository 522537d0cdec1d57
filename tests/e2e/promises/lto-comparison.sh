#!/bin/bash
# ALLOW lto keeps the smaller of two searches, and no bitcode reaches an installed archive.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

optimize ledger BUDGET 10 ALLOW lto gc-sections TEST ledger
configure tree -DSMARTEST_CACHE_DIR="$work/cache"
tune tree --allow safe
safe=$(query_report tree ledger .tuned.flash)
assert_report tree ledger '.classes_off[] | select(.name == "lto") | .bytes > 0'
build tree smartest
assert_report tree ledger ".tuned.flash < $safe"
get_tuned_flags sums.c | grep -q -- -flto
assert_rebuilds_without_smartest tree
build tree smartest-verify

add 'install(TARGETS sums)'
build tree smartest
get_tuned_flags sums.c | grep -vq -- -flto

# Installing passes over a directory that is excluded from all.
mkdir src/vendor
echo 'install(TARGETS sums)' >src/vendor/CMakeLists.txt
sed -i 's/^install(TARGETS sums)/add_subdirectory(vendor EXCLUDE_FROM_ALL)/' src/CMakeLists.txt
build tree smartest
get_tuned_flags sums.c | grep -q -- -flto
sed -i 's/ EXCLUDE_FROM_ALL//' src/CMakeLists.txt
build tree smartest
get_tuned_flags sums.c | grep -vq -- -flto
