#!/bin/bash
# Where Smartest cannot tune, the project still builds and the targets say why.
. "$(dirname "$0")/../rebuild.sh"

copy_project tests/projects/bare
echo 'set(CMAKE_C_COMPILER_ID IAR)' >>src/CMakeLists.txt
configure b
build b
assert_fails "cannot tune bare: it needs GCC or Clang" cmake --build b --target smartest-bare
assert_fails "cannot verify bare" cmake --build b --target smartest-verify
