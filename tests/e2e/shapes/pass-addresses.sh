#!/bin/bash
# A table holds addresses from a first link, so link flags that move code go to both links.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

write CMakeLists.txt <<'END'
add_library(kernel STATIC kernel.c)
add_firmware(main.c table.c)
target_link_libraries(app kernel)
get_target_property(script app LINK_OPTIONS)
add_executable(first ../board/startup.c ${WORKLOAD} main.c empty.c)
target_link_libraries(first kernel ${script})
add_custom_command(OUTPUT table.c DEPENDS first VERBATIM
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/table.sh $<TARGET_FILE:first> > table.c)
END
write table.sh <<'END'
arm-none-eabi-nm "$1" | awk '$3 == "schedule" { print "const unsigned address = 0x" $1 ";" }'
END
echo 'const unsigned address = 1;' | write empty.c
write_sum kernel.c schedule
sed -i '1i int unused(int n) { return n * n / 7; }' src/shape/kernel.c
write main.c <<'END'
extern const unsigned address;
int schedule(int);
int main(void) { return schedule(0) != 5 || (address | 1) != (unsigned)schedule; }
END

firmware_trap shape 'ALLOW;gc-sections;EMULATE;off'
build b smartest-app
assert_report b app '.link_flags | any(test("gc-sections"))'
grep -q 'earlier_links.*first' src/smartest/*/app.cmake || fail "the first link is not named"
build b smartest-verify
