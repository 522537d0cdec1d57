#!/bin/bash
# Precompiled headers under -Werror, with Clang, and with GCC in a unity build.
. "$(dirname "$0")/../rebuild.sh"

copy_project tests/projects/precompiled
configure clang -DCMAKE_CXX_COMPILER=clang++
build clang smartest
build clang
build clang smartest-verify
reproduces clang app

rm -r src/smartest
configure unity -DCMAKE_UNITY_BUILD=ON
tuned unity app
grep -q '<unity>/unity_0_cxx' src/smartest/*/app.cmake
reproduces unity app

run cmake unity -DCMAKE_UNITY_BUILD=OFF
assert_output "gone in app.*unity_0_cxx.* new in app.*main.cpp"
