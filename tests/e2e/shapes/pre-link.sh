#!/bin/bash
# A PRE_LINK step that makes the linker script runs for each image, in a tree never built.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

write CMakeLists.txt <<'END'
add_firmware(../board/main.c)
set_target_properties(app PROPERTIES LINK_OPTIONS -T${CMAKE_CURRENT_BINARY_DIR}/final.ld)
add_custom_command(TARGET app PRE_LINK COMMAND cat board.ld > final.ld)
END
for CMAKE_GENERATOR in Ninja "Unix Makefiles"; do
  rm -rf b src/smartest
  firmware_trap shape 'EMULATE;off'
  build b smartest-app
  [ ! -e b/shape/final.ld ] || fail "PRE_LINK ran in the user's tree"
  assert_report b app '.tuned.flash < .baseline.flash'
  assert_release_matches_report
done
