#!/bin/bash
# Unix Makefiles, a shared library and lld, in directories with awkward names.
. "$(dirname "$0")/../rebuild.sh"

export CMAKE_GENERATOR="Unix Makefiles"
use_assorted "l'été src"
run cmake -S "l'été src" -B "my build" -DCMAKE_BUILD_TYPE=MinSizeRel -DBUILD_SHARED_LIBS=ON \
  -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld
build "my build" smartest
[ ! -e "my build/flashed" ]
tuned "my build" app
run "my build/app"
