#!/bin/bash
# Under LTO, files and functions get options of their own, and the release has them.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

echo 'add_firmware(main.c driver.c)' | write CMakeLists.txt
write_sum driver.c transfer
echo 'int transfer(int); int (*volatile call)(int) = transfer; int main(void) { return call(0) != 5; }' |
  write main.c
firmware_trap shape 'ALLOW;lto;gc-sections;SCOPE;function;BUDGET;40'
tune_and_run
assert_output 'searching each function under LTO'
assert_report b app '.tuned.flash < .recipe.sizes.flash and .curve[-1].cost == .tuned.flash'
assert_release_matches_report
