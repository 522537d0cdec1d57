# shellcheck shell=bash
# For tests of how a tuning lives on while tests/projects/bare, which this copies to src, changes.
# shellcheck source=tests/e2e/rebuild.sh
. "$(dirname "${BASH_SOURCE[0]}")/../rebuild.sh"
copy_project tests/projects/bare

# add <line of CMake>...
add() {
  printf '%s\n' "$@" >>src/CMakeLists.txt
}

# tune_bare [cmake option]...: tunes in the tree b, and keeps the project as it then is.
tune_bare() {
  configure b -DSMARTEST_BUDGET=3 "$@"
  build b smartest-bare
  tuning=$(echo src/smartest/*/bare.cmake)
  cp src/CMakeLists.txt tuned.txt
}

# only <line of CMake>...: the project as it was tuned, with these lines added.
only() {
  cp tuned.txt src/CMakeLists.txt
  add "$@"
}

# give <file> <flags>: replaces the file's tuned flags, so that a test need not hope for them.
give() {
  sed -i -E "s|(\"[^\"]*$1\") \".*\"\)|\1 \"$2\")|" "$tuning"
}

# release <build> [cmake option]...: configures from the generated toolchain file alone.
release() {
  without_smartest cmake -S src -B "$1" --toolchain "$work"/src/smartest/*/toolchain.cmake "${@:2}"
}

# compiles <build> <file> <flag>, compiles_without <build> <file> <flag>
get_command() {
  ninja -C "$1" -t commands bare | grep -E -- " -c .*$2\$"
}

compiles() {
  [[ $(get_command "$1" "$2") == *" $3 "* ]] || fail "$2 lacks $3: $(get_command "$1" "$2")"
}

compiles_without() {
  local command
  command=$(get_command "$1" "$2")
  [[ $command != *" $3 "* ]] || fail "$2 has $3: $command"
}
