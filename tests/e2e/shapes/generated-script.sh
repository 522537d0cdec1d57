#!/bin/bash
# ESP-IDF's shape: the linker script is made from a list of archives, for each image.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

write CMakeLists.txt <<'END'
add_library(driver STATIC driver.c)
add_firmware(main.c)
file(GENERATE OUTPUT archives.txt CONTENT "$<TARGET_FILE_NAME:driver>")
add_custom_command(OUTPUT sizes.ld DEPENDS driver VERBATIM
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/sizes.sh archives.txt)
add_custom_target(sizes DEPENDS sizes.ld)
add_dependencies(app sizes)
target_link_libraries(app driver -T${CMAKE_CURRENT_BINARY_DIR}/sizes.ld)
END
write sizes.sh <<'END'
arm-none-eabi-size "$(cat "$1")" | awk 'END { print "driver_bytes = " $1 ";" }' >sizes.ld
echo run >>scratch.log
END
write_sum driver.c transfer
write main.c <<'END'
extern char driver_bytes[];
int transfer(int);
int main(void) { return transfer(0) != 5 || (unsigned)driver_bytes > 1000; }
END

firmware_trap shape 'EMULATE;off'
run_program
cp -r b/shape before
build b smartest-app
diff -r before b/shape || fail "tuning wrote in the user's tree"
assert_report b app '.refusals == [] and (.files[] | select(.name == "shape/driver.c") | .flags != [])'
assert_release_matches_report
