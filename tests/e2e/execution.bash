# shellcheck shell=bash
# Sourced by the tests that give the programs of tests/projects/execution to the emulator itself.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
programs=$repo/tests/projects/execution
emulator=$SMARTEST_PREFIX/libexec/smartest/smartest-emulator

# list_processors <program>
list_processors() {
  sed '/\*\//q' "$programs/$1.c" | grep -oE 'cortex-m[0-9]+|risc-v'
}

# build_baseline <program> <processor> [flag]...: builds it, and generates its scenarios.
build_baseline() {
  program=$1 processor=$2
  run "$programs/compile" "$processor" "$programs/$program.c" baseline.elf "${@:3}"
  "$emulator" explore baseline.elf 1 >scenarios
}

# compare_candidate [flag]...: builds it with other flags. The comparison is in the file log.
compare_candidate() {
  run "$programs/compile" "$processor" "$programs/$program.c" candidate.elf "$@"
  run "$emulator" compare baseline.elf scenarios candidate.elf
}

# assert_result <jq condition>
assert_result() {
  [ "$(jq "$1" log)" = true ] || fail "$program on $processor: $1, in $(cat log)"
}
