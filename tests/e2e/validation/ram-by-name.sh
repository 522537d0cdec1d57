#!/bin/bash
# The script puts an object and an archive in RAM by name, so just those stay out of LTO.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

for COMPILER in gcc clang; do
  rm -rf b
  firmware_trap ram_by_name 'ALLOW;lto'
  assert_breaks_with -flto
  tune_and_run
  assert_output 'Refused:.*erase_page'
  assert_lacks_flag erase.c -flto
  assert_lacks_flag program.c -flto
  assert_has_flag workload.c -flto
done
