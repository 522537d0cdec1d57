#!/bin/bash
# Zephyr's shape: a header made from an object, and a table made from a first image.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

write CMakeLists.txt <<'END'
add_library(offsets OBJECT offsets.c)
add_custom_command(OUTPUT offsets.h DEPENDS offsets $<TARGET_OBJECTS:offsets> VERBATIM
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/define.sh $<TARGET_OBJECTS:offsets> offsets.h)
add_custom_target(offsets_h DEPENDS offsets.h)
add_library(kernel STATIC kernel.c)
target_include_directories(kernel PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(kernel offsets_h)

add_firmware(main.c table.c)
target_link_libraries(app kernel)
get_target_property(script app LINK_OPTIONS)
add_executable(first ../board/startup.c ${WORKLOAD} main.c empty.c)
target_link_libraries(first kernel ${script})
add_custom_command(TARGET first POST_BUILD COMMAND touch ${CMAKE_SOURCE_DIR}/flashed)
add_custom_command(OUTPUT table.c DEPENDS first VERBATIM
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/table.sh $<TARGET_FILE:first> > table.c)
END
write define.sh <<'END'
arm-none-eabi-nm -S "$1" | awk '$4 == "frame" { print "#define FRAME 0x" $2 }' >"$2"
END
write table.sh <<'END'
arm-none-eabi-nm -S "$1" | awk '$4 == "schedule" { print "const int schedule_size = 0x" $2 ";" }'
END
echo 'char frame[24];' | write offsets.c
echo 'const int schedule_size = 1;' | write empty.c
write_sum kernel.c schedule
printf '#include "offsets.h"\nint frame_size(void) { return FRAME; }\n' >>src/shape/kernel.c
write main.c <<'END'
extern const int schedule_size;
int schedule(int), frame_size(void);
int main(void) { return schedule(0) != 5 || frame_size() != 24 || schedule_size < 8; }
END

for CMAKE_GENERATOR in Ninja "Unix Makefiles"; do
  rm -rf b src/smartest src/flashed
  firmware_trap shape 'TEST;app;EMULATE;off'
  build b smartest-app
  [ ! -e src/flashed ] || fail "a POST_BUILD step ran"
  [ ! -e b/shape/table.c ] || fail "the second pass was written in the user's tree"
  assert_report b app '.tuned.flash < .baseline.flash and .refusals == []'
  assert_report b app '.files[] | select(.name == "shape/kernel.c") | .flags != []'
  assert_report b app '.files[] | select(.name | endswith("table.c")) | .remark | test("generates")'
  assert_release_matches_report
done
