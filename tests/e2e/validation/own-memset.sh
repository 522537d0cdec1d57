#!/bin/bash
# A memset written in C comes to call itself.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "$0")/../traps.sh"

firmware_trap own_memset ''
assert_breaks_with -O2
tune_and_run

# Whatever the search came across, a tuning that does this must not pass.
sed -i -E '/memset\.c/s/"[^"]*"\)$/"-O2")/' src/smartest/*/app.cmake
assert_fails 'memset now calls itself' cmake --build b --target smartest-verify
