# shellcheck shell=bash
# Sourced by the tests that use tests/projects/traps. Their build tree is b, their target app.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
copy_project tests/projects/traps

emulator=()

# host_trap <name> <keywords of smartest_optimize, with ;> [cmake option]...
host_trap() {
  trap_name=$1
  configure b -DTRAP="$1" -DTUNING="$2" -DSMARTEST_BUDGET=6 "${@:3}"
}

# firmware_trap: the same for a Cortex-M3. COMPILER=clang chooses Clang and lld.
firmware_trap() {
  emulator=(qemu-system-arm -M lm3s6965evb -display none -monitor none -serial none -semihosting
    -icount 0 -kernel)
  host_trap "$@" --toolchain "$repo/tests/projects/toolchains/cortex-m3-${COMPILER:-gcc}.cmake"
}

# run_program [program]: builds it and runs it.
run_program() {
  cmake --build b --target "${1:-app}" >run.log 2>&1 &&
    (timeout "${SECONDS_TO_RUN:-20}" "${emulator[@]}" "b/$trap_name/${1:-app}" || exit) >>run.log 2>&1
}

# assert_breaks_with <flags> [program]: it works as it is, and not when these are forced on it.
assert_breaks_with() {
  run_program "${2:-app}" || fail "the untuned program does not work: $(cat run.log)"
  configure b -DFORCE="$1"
  if SECONDS_TO_RUN=2 run_program "${2:-app}"; then fail "$1 does not break the program"; fi
  configure b -DFORCE=
}

# tune_and_run: tuning saves flash, and the program still works. The summary is in the file log.
tune_and_run() {
  build b smartest-app
  assert_report b app '.tuned.flash < .baseline.flash'
  run_program || fail "the tuned program does not work: $(cat log run.log)"
}

# assert_has_flag <file> <flag>, assert_lacks_flag <file> <flag>
assert_has_flag() {
  assert_report b app "any(.files[]; (.name | endswith(\"$1\")) and any(.flags[]; . == \"$2\"))"
}

assert_lacks_flag() {
  assert_report b app "[.files[] | select(.name | endswith(\"$1\")) | all(.flags[]; . != \"$2\")] == [true]"
}
