#!/bin/bash
# Each configuration of a Ninja Multi-Config tree has a tuning of its own.
. "$(dirname "$0")/../rebuild.sh"

export CMAKE_GENERATOR="Ninja Multi-Config"
use_assorted src
run cmake -S src -B b "-DCMAKE_CONFIGURATION_TYPES=Debug;MinSizeRel;Release"
before=$(ninja -C b -f build-Release.ninja -t commands app)
run cmake --build b --config MinSizeRel --target smartest
run cmake --build b --config MinSizeRel
assert_output "app: [1-9] files? got flags"
run cmake --build b --config MinSizeRel --target smartest-verify
[ "$(ninja -C b -f build-Release.ninja -t commands app | sed 's/&& env /\&\& /')" = "$before" ]
run cmake --build b --config Release
reproduces b MinSizeRel/app
assert_fails "MinSizeRel" cmake --build b --config Debug --target smartest
