#!/bin/bash
# LTO reverses no flag: the link hears of those that all files share, and other files stay out.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

add 'target_compile_options(sums PUBLIC -ffixed-rbx)' \
  'set_source_files_properties(parse.c PROPERTIES COMPILE_OPTIONS -fno-jump-tables)'
optimize ledger BUDGET 5 ALLOW lto
configure tree
build tree smartest
assert_output "stay out of LTO"
get_tuned_flags sums.c | grep -q -- -flto
get_tuned_flags parse.c | grep -vq -- -flto
grep -q 'smartest_link_flags.*-flto -ffixed-rbx' src/smartest/*/ledger.cmake
