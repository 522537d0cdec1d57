#!/bin/bash
# The thermostat comes out below -Os with Clang, and passes its own test under QEMU.
# shellcheck source=tests/e2e/examples/example.bash
. "$(dirname "$0")/example.bash"

copy_project examples/firmware
shrinks_and_rebuilds firmware firmware.elf --toolchain "$PWD/src/clang.cmake"
passes_on_board fresh/firmware.elf
