#!/bin/bash
# Firmware that does not link is tuned, and the summary ends with whether it fits.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

for COMPILER in gcc clang; do
  rm -rf b src/smartest
  firmware_trap plain 'ALLOW;gc-sections;TEST;app' -DFLASH_SIZE=200
  assert_fails 'overflowed' cmake --build b
  build b smartest-app
  over=$(query_report b app .fit.over_after)
  assert_output "$over bytes over"
  assert_fails 'bytes over its FLASH' cmake --build b --target smartest-verify

  rm -r src/smartest
  configure b -DFLASH_SIZE=$((200 + over))
  assert_fails 'overflowed' cmake --build b
  tune_and_run
  assert_output 'fits'
  build b smartest-verify
done
