#!/bin/bash
# SCOPE passes finds a sequence, and an ordinary build gives the image that was reported.
. "$(dirname "$0")/../common.sh"

copy_project tests/projects/sequenced
configure build -DCMAKE_C_COMPILER=clang-19 -DCMAKE_C_FLAGS_MINSIZEREL=-Oz
build build smartest-app
grep -q SMARTEST_PASSES src/smartest/*/app.cmake || fail "no sequence was chosen"
assert_report build app '.tuned.flash < .baseline.flash'
build build
run build/app
build build smartest-verify
