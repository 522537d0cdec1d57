#!/bin/bash
# Two executables that share a library: the first call owns it.
. "$(dirname "$0")/../rebuild.sh"

use_assorted src
echo 'smartest_optimize(second BUDGET 6)' >>src/CMakeLists.txt
configure b
build b smartest
grep -q core/core.c src/smartest/*/app.cmake
if grep core/core.c src/smartest/*/second.cmake; then fail "the library has two owners"; fi
build b
build b smartest-verify
reproduces b second
cmp b/app fresh/app
