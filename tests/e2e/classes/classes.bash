# shellcheck shell=bash
# Sourced by the tests of what each class of options may do. Their sources are in src, their build
# tree is b, and their target is app.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../common.sh"
mkdir src

# project <languages> <CMake line>...
project() {
  printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' "project(Classes LANGUAGES $1)" \
    'find_package(Smartest REQUIRED)' "${@:2}" 'smartest_optimize(app)' >src/CMakeLists.txt
}

# tune [option]...: tunes app briefly, and builds everything.
# shellcheck disable=SC2120 # The options are optional.
tune() {
  run smartest tune -B b --target app --budget 3 "$@"
  build b
}

# tried [option]...: the values that a tuning would try, one on each line of the file tried.
# shellcheck disable=SC2120 # The options are optional.
tried() {
  smartest flags -B b --target app --json "$@" |
    jq -r '.options[].values[] | .compile + .link | join(" ")' >tried
  [ -s tried ]
}

# offered <pattern>, not_offered <pattern>: among the values of the last `tried`.
offered() {
  grep -qE -- "$1" tried || fail "not offered: $1"
}

not_offered() {
  if grep -E -- "$1" tried; then fail "offered: $1"; fi
}

# level_changed <file>
level_changed() {
  assert_report b app "any(.files[]; .name == \"$1\" and any(.flags[]; . == \"-Os\" or . == \"-Oz\"))"
}

# Code that -Os makes much smaller than -O1 or -O3 do.
divisions() {
  echo 'long clock_face(long t) { return t / 3600 % 24 * 10000 + t / 60 % 60 * 100 + t % 60 / 7; }'
}
