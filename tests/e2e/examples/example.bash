# shellcheck shell=bash
# shellcheck source=tests/e2e/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

# shrinks_and_rebuilds <target> <image> [cmake option]...
# Tuning src beats -Os, and its generated toolchain file alone gives the same image in fresh/.
shrinks_and_rebuilds() {
  local target=$1 image=$2
  configure tree -DSMARTEST_BUDGET=8 "${@:3}"
  build tree "smartest-$target"
  assert_output "below -Os"
  assert_report tree "$target" '.tuned.flash < .plain_os.flash and .tuned.ram <= .baseline.ram'
  assert_report tree "$target" '.test_runs > 0'
  build tree

  run without_smartest cmake -S src -B fresh --toolchain "$PWD"/src/smartest/*/toolchain.cmake
  run without_smartest cmake --build fresh
  cmp "tree/$image" "fresh/$image"
  [ "$(size "fresh/$image" | awk 'END { print $1 + $2 }')" = "$(query_report tree "$target" .tuned.flash)" ]
}

# passes_on_board <image>
passes_on_board() {
  run timeout 30 qemu-system-arm -machine lm3s6965evb -nic none -nographic -semihosting \
    -kernel "$1" </dev/null
  assert_output "self-test passed"
}
