# shellcheck shell=bash
# For tests on tests/projects/ledger, which this copies to src.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
copy_project tests/projects/ledger

# add <line of CMake>...
add() {
  printf '%s\n' "$@" >>src/CMakeLists.txt
}

# optimize <arguments of smartest_optimize>
optimize() {
  add 'find_package(Smartest REQUIRED)' "smartest_optimize($*)"
}

# tune <build> [option]...
tune() {
  run smartest tune -B "$1" --target ledger --budget 8 --cache-dir "$work/cache" "${@:2}"
}

# get_tuned_flags <source>: its line of the generated file.
get_tuned_flags() {
  local common
  common=$(sed -n 's/^set(smartest_common_flags "\(.*\)")$/\1/p' src/smartest/*/ledger.cmake)
  grep -h "\"$1\"" src/smartest/*/ledger.cmake | sed "s|<common>|$common|"
}

# assert_rebuilds_without_smartest <build>: its next build equals a fresh tree's from the toolchain file.
assert_rebuilds_without_smartest() {
  build "$1"
  rm -rf fresh
  run without_smartest cmake -S src -B fresh --toolchain "$PWD"/src/smartest/*/toolchain.cmake
  run without_smartest cmake --build fresh
  cmp "$1/ledger" fresh/ledger
  run fresh/ledger
}
