# shellcheck shell=bash
# Sourced by every end-to-end test, which then runs in an empty directory with an empty cache.
# SMARTEST_PREFIX is an installation. Set KEEP=1 to look at the directory afterwards.
set -euo pipefail

repo=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d "${TMPDIR:-/tmp}/smartest-test.XXXXXX")
trap 'if [ -n "${KEEP:-}" ]; then echo "kept $work"; else rm -rf "$work"; fi' EXIT
trap 'echo "FAILED at ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR
cd "$work"
export PATH="$SMARTEST_PREFIX/bin:$PATH" XDG_CACHE_HOME="$work/cache" CMAKE_GENERATOR=Ninja
unset CMAKE_C_COMPILER_LAUNCHER CMAKE_CXX_COMPILER_LAUNCHER SOURCE_DATE_EPOCH

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# copy_project <directory of the repository> [name]: copies a project here, as src by default.
copy_project() {
  cp -r "$repo/$1" "${2:-src}"
}

# run <command>...: must succeed. Its output is in the file log.
run() {
  "$@" >log 2>&1 || { cat log; fail "$*"; }
}

# assert_fails <pattern> <command>...: must fail and say why.
assert_fails() {
  local pattern=$1
  shift
  if "$@" >log 2>&1; then cat log; fail "accepted: $*"; fi
  assert_output "$pattern"
}

# assert_output <pattern>: the last command's output matches, however its lines were wrapped.
assert_output() {
  tr -s ' \n' ' ' <log | grep -E -- "$1" >/dev/null || { cat log; fail "did not say: $1"; }
}

# configure <build> [cmake option]...: configures src with Smartest installed.
configure() {
  run cmake -S src -B "$1" -DCMAKE_BUILD_TYPE=MinSizeRel \
    -DSmartest_DIR="$SMARTEST_PREFIX/share/smartest/cmake" "${@:2}"
}

# build <build> [target]
build() {
  run cmake --build "$1" ${2:+--target "$2"}
}

# query_report <build> <target> <jq filter>
query_report() {
  jq -r "$3" "$1/smartest/$2/report.json"
}

# assert_report <build> <target> <jq condition>
assert_report() {
  [ "$(query_report "$@")" = true ] || { cat log; fail "report of $2: $3"; }
}

# without_smartest <command>...: runs as on a machine where Smartest is not installed.
without_smartest() {
  PATH=${PATH#*:} "$@"
}
