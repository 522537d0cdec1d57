# shellcheck shell=bash
# Sourced instead of common.sh by the tests of how a tuning gets into a build.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

PATH="$SMARTEST_PREFIX/bin:${PATH#*:}"

# use_assorted <name>: copies that project, and puts its SDK outside the tree.
use_assorted() {
  copy_project tests/projects/assorted "$1"
  mv "$1/sdk" sdk
  export SDK_ROOT=$work/sdk
}

# tuned <build> <target>: the tuning saves bytes, the next build uses it, and verify agrees.
tuned() {
  build "$1" "smartest-$2"
  assert_report "$1" "$2" '.tuned.flash < .baseline.flash'
  build "$1"
  build "$1" smartest-verify
}

# reproduces <build> <file> [cmake option]...: a fresh tree that is given only the generated
# toolchain file, with Smartest not installed, builds the same file.
reproduces() {
  local source
  source=$(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' "$1/CMakeCache.txt")
  rm -rf fresh
  without_smartest run cmake -S "$source" -B fresh --toolchain "$source"/smartest/*/toolchain.cmake \
    "${@:3}"
  without_smartest build fresh
  cmp "$1/$2" "fresh/$2"
  if grep -rF "$work" "$source/smartest"; then fail "an absolute path was written"; fi
}

# The options of a cross build that has no toolchain file, but for its processor.
# shellcheck disable=SC2034 # The tests use it.
bare_metal=(-DCMAKE_SYSTEM_NAME=Generic -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY)
