#!/bin/bash
# smartest-verify holds an image to MAX_FLASH and MAX_RAM, to the byte.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap plain 'ALLOW;gc-sections'
tune_and_run
flash=$(query_report b app .tuned.flash)
ram=$(query_report b app .tuned.ram)

firmware_trap plain "MAX_FLASH;$flash;MAX_RAM;$ram"
build b smartest-verify
firmware_trap plain "MAX_FLASH;$((flash - 2))"
assert_fails '2 bytes over MAX_FLASH' cmake --build b --target smartest-verify
firmware_trap plain "MAX_RAM;$((ram - 3))"
assert_fails '3 bytes over MAX_RAM' cmake --build b --target smartest-verify
