# shellcheck shell=bash
# For tests that write a small firmware of their own, on the board of tests/projects/traps.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "${BASH_SOURCE[0]}")/traps.sh"
mkdir src/shape

# write <file>: from standard input, into the firmware's directory.
write() {
  mkdir -p "$(dirname "src/shape/$1")"
  cat >"src/shape/$1"
}

# write_sum <file> <function>: code that shrinks under tuning. sum(5) is 8.
write_sum() {
  sed "s/NAME/$2/" <<'END' | write "$1"
int NAME(int n) {
  int total = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) total += (i * j) % 3 == 1 ? i / 2 + 1 : j / 7;
  return total + 5;
}
END
}

# assert_release_matches_report: a fresh tree without Smartest builds the reported image, which works.
assert_release_matches_report() {
  rm -rf release
  without_smartest run cmake -S src -B release --toolchain "$PWD"/src/smartest/*/toolchain.cmake \
    -DTRAP=shape
  without_smartest build release app
  run_program
  cmp b/shape/app release/shape/app
  [ "$(arm-none-eabi-size release/shape/app | awk 'END { print $1 + $2 }')" = \
    "$(query_report b app .tuned.flash)" ] || fail "the release is not the reported image"
}
